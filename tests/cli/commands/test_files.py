import csv
import io
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from ledger import Campaign, StorageError, transfer
from ledger.store import connection

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes or symbolic links")
HOSTILE = "=cmd|'/c calc'!A1; <img src=x> [link](http://x) *bold* \x1b[2J"


@pytest.fixture
def played(hero):
    hero.prepare_script(
        """
        add Ann STUN=30 PD=0
        add "=Zoë, the ""Bold"" one" --side foes
        hurt Ann 2d6 --damage 3,3 --location 10 --label trap
        note The butler did it --secret
        amend --reason Misheard trap --damage 2,2
        note Struck out
        retract last
        adjust =Zoë --stun -2
        """
    )
    hero.ok("note", HOSTILE)
    return hero


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: (text + "\n\n").encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("utf-32"),
    ],
)
def test_import_gives_back_the_same_receipt(played, resave):
    Path("saved.jsonl").write_bytes(resave(played.ok("export")))
    assert played.json("-f new.db import saved.jsonl")["receipt"] == played.json("receipt")["receipt"]
    assert played.ok("-f new.db log --record") == played.ok("log --record")
    assert "never overwritten" in played.refused("import saved.jsonl")


def test_no_csv_cell_can_be_taken_for_a_formula(played):
    text = played.ok("export --format csv")
    table = list(csv.reader(io.StringIO(text), quoting=csv.QUOTE_NONNUMERIC))
    assert {len(row) for row in table} == {len(table[0])}
    assert not [cell for row in table for cell in row if isinstance(cell, str) and cell[:1] in tuple("=+-@\t\r")]
    hurt = next(dict(zip(table[0], row, strict=True)) for row in table if row[0] == 4)
    assert (hurt["character"], hurt["stun_change"], hurt["stun"]) == ("Ann", -4, 26)


def test_text_stays_text_in_markdown_and_at_the_terminal(played):
    from markdown_it import MarkdownIt

    page = MarkdownIt().render(played.ok("export --format markdown"))
    assert "&lt;img src=x&gt; [link](http://x) *bold*" in page
    assert "\x1b" not in played.ok("log --record")


@pytest.mark.parametrize(
    "path", ["campaign.db", "other.db", "campaign.db-wal", pytest.param("link.txt", marks=posix), "."]
)
def test_an_output_never_overwrites_a_campaign(played, path):
    played.ok("backup other.db")
    if path == "link.txt":
        Path(path).symlink_to("campaign.db")
    before = {file: file.read_bytes() for file in Path().iterdir()}
    played.refused("export -o", path)
    if path != "campaign.db-wal":
        played.refused("backup", path)
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_an_open_campaign_can_be_backed_up_and_restored_and_then_takes_no_stray_entry(played):
    with Campaign.open("campaign.db") as campaign:
        number = campaign.enter("note", text="Still open").number
        assert played.json("backup copy.db")["entries"] == number
        campaign.enter("note", text="After the backup")
        kept = played.json("restore copy.db")["kept"]
        with pytest.raises(StorageError, match="replaced while it was open"):
            campaign.enter("note", text="Astray")
    assert [played.json(f"-f {each} verify")["entries"] for each in ("campaign.db", kept)] == [number, number + 1]


@pytest.mark.skipif(sys.platform != "linux", reason="locks within one process differ by system")
def test_no_entry_is_taken_while_a_restore_is_under_way(played, monkeypatch):
    played.ok("backup copy.db")
    monkeypatch.setattr(connection, "LOCK_SECONDS", 0)
    refusals = []

    def track(items, *_):
        refusals.append(played.refused("note It would be set aside"))
        return items

    transfer.restore(Path("copy.db"), Path("campaign.db"), track)
    assert "locked" in refusals[0]


def test_restore_is_not_fooled_by_a_stale_write_ahead_log(played):
    receipt = played.json("backup copy.db")["receipt"]
    with closing(sqlite3.connect("campaign.db", isolation_level=None)) as older:
        older.execute("PRAGMA journal_mode=WAL")
        older.execute("DROP TABLE stored_events")
        shutil.copy("campaign.db-wal", "stale")
    Path("campaign.db").unlink()
    Path("stale").rename("campaign.db-wal")
    played.ok("restore copy.db")
    assert played.json("verify --receipt", receipt)["ok"]


def test_restore_checks_the_backup_first(played):
    played.ok("backup copy.db")
    Path("copy.db").write_bytes(Path("copy.db").read_bytes().replace(b"butler", b"bishop"))
    before = Path("campaign.db").read_bytes()
    assert "itself damaged, at entry 5" in played.refused("restore copy.db")
    assert "no backup" in played.refused("restore missing.db")
    assert "cannot be restored" in played.refused("restore campaign.db")
    assert Path("campaign.db").read_bytes() == before


def test_a_file_with_update_exports_as_ordinary_commands(hero):
    Path("band.csv").write_text("name,count,BODY,weapon,damage\nWolf,2,8,bite,2d6\n")
    hero.script("add --file band.csv --side foes\nadjust Wolf1 --body -3\nweapon Wolf1 stick 1d6")
    Path("band.csv").write_text("name,count,BODY,weapon,damage\nWolf,2,11,claw,3d6\n")
    assert "bite discarded" in hero.ok("add --file band.csv --update")
    assert [(each["body"], each["side"]) for each in hero.json("status")["characters"]] == [(8, "foes"), (11, "foes")]
    hero.ok("export --format session -o story.hero")
    Path("band.csv").unlink()
    hero.ok("-f new.db init")
    hero.ok("-f new.db run story.hero")
    assert hero.ok("-f new.db sheet Wolf1") == hero.ok("sheet Wolf1")


@posix
def test_a_private_campaign_stays_private(played):
    Path("campaign.db").chmod(0o600)
    played.ok("backup copy.db")
    played.ok("restore copy.db")
    assert {file.stat().st_mode & 0o777 for file in Path().glob("*.db")} == {0o600}


def test_a_dash_is_the_screen(played):
    assert played.ok("export -o -") == played.ok("export")


@pytest.mark.parametrize(("console", "saved_as"), [("cp437", "utf-16"), ("cp850", "utf-8-sig")])
def test_an_export_that_powershell_garbled_is_named(played, console, saved_as):
    garbled = played.ok("export").encode().decode(console).replace("\n", "\r\n")
    Path("saved.jsonl").write_bytes(garbled.encode(saved_as))
    refusal = played.refused("-f new.db import saved.jsonl")
    assert "PowerShell" in refusal
    assert "export -o" in refusal
    assert "hash" not in refusal


def test_an_export_is_read_whole_when_its_first_accent_comes_late(hero):
    hero.script(f"note {'word ' * 100}\n" * 250 + "note Łucja and Zoë")
    hero.ok("export -o saved.jsonl")
    assert Path("saved.jsonl").read_bytes().index("Ł".encode()) > 200_000
    assert hero.json("-f new.db import saved.jsonl")["receipt"] == hero.json("receipt")["receipt"]


@pytest.mark.parametrize("content", [b"", bytes(range(256)) * 4, b"\xff\xfe{"])
def test_what_is_no_export_is_refused(bare, content):
    Path("saved.jsonl").write_bytes(content)
    assert "export" in bare.refused("import saved.jsonl")
    assert not Path("campaign.db").exists()


def test_a_file_that_a_spreadsheet_has_open_is_named_and_kept(played, monkeypatch):
    def in_use(*_):
        raise PermissionError(13, "Access is denied")

    Path("story.csv").write_text("old")
    if sys.platform != "win32":  # where having it open is enough
        monkeypatch.setattr(Path, "replace", in_use)
    with Path("story.csv").open() as held:
        assert "open in another program" in played.refused("export --format csv -o story.csv")
        assert held.read() == "old"
    assert not list(Path().glob("*.part"))
