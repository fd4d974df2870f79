"""A font may be named as a Chinese Windows names it."""

from rocwise.plot import fonts


def test_a_chinese_name_finds_the_font(monkeypatch):
    monkeypatch.setattr(fonts.fontManager, "get_font_names", lambda: ["SimSun", "Arial"])
    assert fonts._candidates.__wrapped__("Arial，宋体")[:2] == ("Arial", "SimSun")
