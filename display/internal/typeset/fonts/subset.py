"""Rebuilds the embedded fonts from Debian's fonts-dejavu-core, fonts-dejavu-extra and
fonts-wqy-microhei. It needs fontTools."""

from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

DEBIAN = Path("/usr/share/fonts/truetype")


def save(source, name, ranges):
    font = TTFont(DEBIAN / source, fontNumber=0, recalcTimestamp=False)
    # Only outlines and advances are read, so hints and layout tables go.
    options = subset.Options(hinting=False, layout_features=[], name_IDs=["*"])
    options.drop_tables += ["GSUB", "GPOS", "GDEF", "MATH", "FFTM", "kern", "vhea", "vmtx"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=[c for first, last in ranges for c in range(first, last + 1)])
    subsetter.subset(font)
    font.save(Path(__file__).with_name(name))


# Latin, Greek, Cyrillic, raised and lowered letters, arrows, operators and shapes.
save("dejavu/DejaVuSans.ttf", "symbols.ttf",
     [(0xA0, 0x52F), (0x1D00, 0x27FF), (0x2900, 0x2C7F)])
# Bold, italic, script and other mathematical alphabets.
save("dejavu/DejaVuMathTeXGyre.ttf", "math.ttf", [(0x1D400, 0x1D7FF)])
# Simplified and traditional Chinese, kana, Hangul and their punctuation.
save("wqy/wqy-microhei.ttc", "cjk.ttf", [(0x2000, 0xFFEF)])
