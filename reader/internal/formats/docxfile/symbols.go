package docxfile

import (
	"strconv"
	"strings"

	"awr/reader/internal/formats/unpack"
)

// symbolOf returns the character that a font of symbols draws for a code in hexadecimal.
func symbolOf(font, hex string) string {
	code, err := strconv.ParseUint(hex, 16, 16)
	if err != nil {
		return ""
	}
	if font = strings.ToLower(font); font != "symbol" && font != "wingdings" {
		return string(rune(code))
	}
	return string(unpack.Symbol(font, byte(code)))
}
