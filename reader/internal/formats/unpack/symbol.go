package unpack

import (
	"strings"
	"unicode/utf8"
)

// Symbol returns the character that the font "symbol" or "wingdings" draws for a code, or U+FFFD.
func Symbol(font string, code byte) rune {
	codes, signs := "\xa7\xa8\x6c\x6e\x6f\x71\x76\xd8\xdf\xe0\xe8\xfb\xfc\xfd\xfe\x4a\x4c", "▪☐●■☐☐❖➢←→➔✗✓☒☑☺☹"
	if font == "symbol" {
		if code >= ' ' && code <= '?' && !strings.ContainsRune(`"$'`, rune(code)) {
			return rune(code)
		}
		codes = "ABCDEFGHIKLMNOPQRSTUWXYZabcdefghiklmnopqrstuwxyz\xa3\xa5\xac\xad\xae\xaf\xb0\xb1\xb3\xb4\xb6\xb7\xb8\xb9\xba\xbb\xce\xd2\xd3\xd4\xd6\xde\xe5\xf2"
		signs = "ΑΒΧΔΕΦΓΗΙΚΛΜΝΟΠΘΡΣΤΥΩΞΨΖαβχδεφγηικλμνοπθρστυωξψζ≤∞←↑→↓°±≥×∂•÷≠≡≈∈®©™√⇒∑∫"
	}
	if at := strings.IndexByte(codes, code); at >= 0 {
		return []rune(signs)[at]
	}
	return utf8.RuneError
}
