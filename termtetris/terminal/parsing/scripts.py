"""Finds where the letters of non-Latin layouts are, for terminals that report a letter and not its place."""

from __future__ import annotations

import unicodedata

from termtetris.terminal.keys.layout import PLACES

# Each row follows PLACES, with a space for a key that types ASCII or nothing. Korean is the two-set layout, and the
# others are those of xkeyboard-config. Where layouts share a letter, the commonest comes first. Bulgarian is missing
# because all of its letters are Russian ones too, so that nothing could select it.
_LAYOUTS = {
    "Russian": "ё            йцукенгшщзхъ фывапролджэячсмитьбю",
    "Ukrainian": "             йцукенгшщзхїґфівапролджєячсмитьбю",
    "Belarusian": "ё            йцукенгшўзх  фывапролджэячсмітьбю",
    "Serbian": "             љњертзуиопшђжасдфгхјклчћжџцвбнм",
    "Macedonian": "             љњертѕуиопшѓжасдфгхјклчќзџцвбнм",
    "Kazakh": "  әіңғ  үұқөһйцукенгшщзхъ фывапролджэячсмитьбю",
    "Greek": "              ςερτυθιοπ   ασδφγηξκλ  ζχψωβνμ",
    "Hebrew": "               קראטוןםפ   שדגכעיחלךף זסבהנמצתץ",
    "Arabic": "ذ            ضصثقفغعهخحجد شسيبلاتنمكطئءؤرﻻىةوزظ",
    "Persian": " ۱۲۳۴۵۶۷۸۹۰  ضصثقفغعهخحجچ شسیبلاتنمکگظطزرذدپو",
    "Thai": " ๅ  ภถุึคตจขชๆไำพะัีรนยบลฃฟหกดเ้่าสวงผปแอิืทมใฝ",
    "Thai with Shift": "  ๑๒๓๔ู฿๕๖๗๘๙๐ ฎฑธํ๊ณฯญฐ ฅฤฆฏโฌ็๋ษศซ   ฉฮฺ์ ฒฬฦ",
    "Korean": "             ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔ   ㅁㄴㅇㄹㅎㅗㅓㅏㅣ  ㅋㅌㅊㅍㅠㅜㅡ",
    "Korean with Shift": "             ㅃㅉㄸㄲㅆ   ㅒㅖ",
    "Japanese kana": " ヌフアウエオヤユヨワホヘタテイスカンナニラセ゛゜ムチトシハキクマノリレケツサソヒコミモネルメ",
    "Japanese kana with Shift": "   ァゥェォャュョヲ    ィ        「」           ッ      、。・",
    "Armenian": "՝ֆձ֊ ։՞․՛ օէղճփբսմուկըթծց ջվգեանիտհպրժդչյզլքխշռ",
    "Georgian": "             ქწერტყუიოპ   ასდფგჰჯკლ  ზხცვბნმ",
    "Hindi": "ॊ१२३४५६७८९० ृौैाीूबहगदजड़ॉोे्िुपरकतचटॆंमनवलस  य",
}
_ARABIC_QUESTION_MARK = "\u061f"
_HIRAGANA_TO_KATAKANA = 0x60


class Places:
    """Names characters by their place on a US keyboard.

    It keeps to one layout for as long as that has the characters typed. So a letter that only Serbian or Persian has
    also moves the letters that they share with Russian or Arabic.
    """

    def __init__(self) -> None:
        self._layout = ""

    def name_of(self, char: str) -> str:
        """Return the name of the key that types `char`. A character on none of the layouts is its own name."""
        usual = _usual_form(char)
        if usual.isascii():
            return usual
        for layout in (self._layout, *_LAYOUTS.values()):
            if usual in layout:
                self._layout = layout
                return PLACES[layout.index(usual)]
        return char


def _usual_form(char: str) -> str:
    """Turn full-width and half-width forms into ordinary ones, and hiragana into katakana."""
    if char == _ARABIC_QUESTION_MARK:
        return "?"
    if "\uff01" <= char <= "\uff9d":  # full-width ASCII and half-width katakana
        return unicodedata.normalize("NFKC", char)
    if "\u3041" <= char <= "\u3096":  # hiragana
        return chr(ord(char[0]) + _HIRAGANA_TO_KATAKANA)
    return char
