"""The names that the first release shipped, by the folder that their files are in.

These always mean the shipped file. Any other name may have been taken by a player before it was shipped, so there the
player's own file wins. For that reason, nothing is ever added here.
"""

RESERVED_NAMES = {
    "modes": """
        _ace _ace-another-speed _ace-normal-speed _ace-plus-limits _ace-top-speed _ace200 _ace200-gravity _ace200-roll
        _bps-rounds _cambridge _curve-exponential _curve-gameboy _curve-master _curve-nes _curve-rhythm _curve-zero
        _dtet _dtet-advance _dtet-final _dtet-hard _dtet-levels _dtet-normal _dtet-solo _flash-stages _guideline
        _guideline-attack _guideline-clears _guideline-combo _guideline-curve _hebo _hebo-20g-option _hebo-drs
        _hebo-marathon _hebo-marathon-gravity _hebo-no-are _hebo-original _hebo-score _hebo-score-a _hebo-score-b
        _hebo-simple _hebo-speed-options _hebo-vs _internal-grade _items _lockjaw _lockjaw-curves _lockjaw-garbage
        _lockjaw-scoring _new-century _nintendo-8-bit _puzzle _sakura-stages _score-fibonacci _score-hotline _score-lj
        _score-lj-nerfed _score-nes _score-tds _secret-grade _sega-clears _sega-rules _sega-score _sega-standard
        _sparkliss-contest _sparkliss-puzzles _st3 _super-tetris-pits _tap _tgm-gravity _tgm3-grades battle-gaiden c64
        caravan death demon dig dtet-battle dtet-furthest dtet-joker dtet-score dtet-time easy famicom famliss finesse
        gameboy hebo-ace-another hebo-ace-another-plus hebo-ace-another-plus2 hebo-ace-another2 hebo-ace-hispeed1
        hebo-ace-hispeed2 hebo-ace-normal hebo-ace-normal-plus hebo-ace200-basic hebo-ace200-hell hebo-ace200-hellx
        hebo-ace200-void hebo-beginner-score hebo-beginner-tamaya hebo-cascade hebo-devil-doom hebo-devil-hard
        hebo-devil-normal hebo-devil-quake hebo-dummy hebo-final hebo-marathon-normal hebo-marathon-oni
        hebo-master-easy hebo-master-extra hebo-master-hard hebo-master-normal hebo-mission-basic hebo-original-20g
        hebo-original-beginner hebo-original-devil hebo-original-master hebo-plus hebo-practice hebo-puzzle
        hebo-rhythm hebo-simple100 hebo-simple40 hebo-simpleultra hebo-square hebo-sticky hebo-tomoyo-flash
        hebo-tomoyo-normal hebo-vs-endless hebo-vs-line hebo-vs-standard hebo-vs-ultra interval-training kiwamemichi
        kiwamemichi-coop kiwamemichi-versus ligne line-attack lockjaw lockjaw-180-seconds lockjaw-40-lines
        lockjaw-baboo lockjaw-chains lockjaw-chimney lockjaw-squares lockjaw-vs-items magical magicaliss marathon
        marathon-2020 master nes new-century-40 new-century-extra new-century-marathon new-century-ultra next-tetris
        pacer-test phantom-mania phantom-mania-2 phantom-mania-n practice sakura sega semipro shirase sparkliss sprint
        st3-endless st3-standard strategy super-tetris survival-2020 tetris-s tgm1 tgm1-20g tgm1-versus tgm2 ultra
        versus
    """,
    "rotations": """
        _floor-kicks _guideline-colors _guideline-lock _half-turns _lockjaw-lock _nintendo _no-lock-delay _sega
        _sega-colors _srs-kicks _standard ace-ars ace-ars2 ace-srs ars c64 cambridge drs drs-ace drs-ds drs-no-climb
        ds-world dtet gameboy lockjaw-srs magical nes next-tetris sega srs srs-no-kicks srs-x tengen ti-ars ti-srs tod
    """,
    "modifiers": "20g big invisible mono rev tls uki",
    "themes": "ascii brackets colorblind high-contrast monochrome native",
    "keymaps": "_seat-1 _seat-2 _seat-3 _seat-4 arcade default vim wasd",
}

RESERVED_ALIASES = {
    "modes": """
        40-lines cheese hebop hi-score marathon-a1 marathon-a2 marathon-a3 shimizu survival-a1 survival-a2 survival-a3
        tgm3
    """,
    "rotations": "classic heboris world",
    "themes": "color-blind colour-blind colourblind mono",
}
