package unpack

import (
	"strconv"
	"strings"
)

type openList struct {
	level int
	tag   string
}

// Item writes the item of a list, inside the last one of a lower level. label is its number as the
// document shows it, or "" for a bullet.
func (h *HTML) Item(level int, label, markup string) {
	list, item := openList{level, "ul"}, "<li>"
	if number, err := strconv.ParseUint(strings.TrimSuffix(label, "."), 10, 29); err == nil && strconv.FormatUint(number, 10)+"." == label {
		list.tag, item = "ol", `<li value="`+label[:len(label)-1]+`">`
	} else if label != "" {
		item += Escape(label) + " " // Markdown has no such numbers.
	}
	for last := len(h.lists) - 1; last >= 0 && h.lists[last].level >= level && h.lists[last] != list; last-- {
		h.endList()
	}
	if len(h.lists) == 0 || h.lists[len(h.lists)-1] != list {
		h.lists = append(h.lists, list)
		h.WriteString("<" + list.tag + ">")
	}
	h.WriteString(item + markup)
}

func (h *HTML) endList() {
	last := len(h.lists) - 1
	h.WriteString("</" + h.lists[last].tag + ">")
	h.lists = h.lists[:last]
}

// EndLists closes those that are open.
func (h *HTML) EndLists() {
	for len(h.lists) > 0 {
		h.endList()
	}
}

// Numeral writes a count in the manner of a sample: "1", "01", "a", "A", "i" or "I", or else as one of
// the sample's characters.
func Numeral(count int, sample string) string {
	const mostRoman, mostLetters = 3999, 26 * 10
	switch signs := []rune(sample); {
	case sample == "01" && count < 10:
		return "0" + strconv.Itoa(count)
	case count < 1:
	case sample == "A" || sample == "I":
		return strings.ToUpper(Numeral(count, strings.ToLower(sample)))
	case sample == "a" && count <= mostLetters:
		return strings.Repeat(string(rune('a'+(count-1)%26)), (count+25)/26)
	case sample == "i" && count <= mostRoman:
		roman := ""
		for place, signs := range []string{"ivx", "xlc", "cdm", "m??"} {
			shape := []string{"", "1", "11", "111", "15", "5", "51", "511", "5111", "1X"}[count/[]int{1, 10, 100, 1000}[place]%10]
			roman = strings.NewReplacer("1", signs[:1], "5", signs[1:2], "X", signs[2:]).Replace(shape) + roman
		}
		return roman
	case len(signs) > 2 && count <= len(signs):
		return string(signs[count-1])
	}
	return strconv.Itoa(count)
}
