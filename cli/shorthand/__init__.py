"""What the prompt and the console share, with no terminal: short forms, who is up, passes and questions."""
