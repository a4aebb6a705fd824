package docxfile

import (
	"cmp"
	"strconv"
	"strings"

	"awr/internal/base/text"
	"awr/reader/internal/formats/archive"
	"awr/reader/internal/formats/unpack"
)

const levels = 9

// numbering counts the items of lists as Word does.
type numbering struct{ lists map[string]*list }

// list is what a paragraph names. Those that share a definition count on together.
type list struct {
	levels [levels]*archive.Node
	// restarts has the numbers that the list starts anew with, until it has.
	restarts map[int]int
	counts   *counts
}

type counts struct {
	value    [levels]int
	hasBegun [levels]bool
}

type item struct {
	level int
	// label is "" for a bullet.
	label string
}

func readNumbering(root *archive.Node, all styles) *numbering {
	definitions, byStyle := map[string]*list{}, map[string]*list{}
	for n := range root.Each("abstractNum") {
		l := &list{counts: &counts{}}
		for level := range n.Each("lvl") {
			l.levels[within(level.Int("ilvl"))] = level
		}
		definitions[n.Attr("abstractNumId")], byStyle[n.Val("styleLink")] = l, l
	}
	for n := range root.Each("abstractNum") {
		if link := n.Val("numStyleLink"); link != "" && byStyle[link] != nil {
			definitions[n.Attr("abstractNumId")] = byStyle[link]
		}
	}
	lists := map[string]*list{}
	for n := range root.Each("num") {
		definition := definitions[n.Val("abstractNumId")]
		if definition == nil {
			continue
		}
		l := &list{definition.levels, map[int]int{}, definition.counts}
		for override := range n.Each("lvlOverride") {
			at := within(override.Int("ilvl"))
			if l.levels[at] = cmp.Or(override.Get("lvl"), l.levels[at]); override.Get("startOverride") != nil {
				l.restarts[at] = override.Get("startOverride").Int("val")
			}
		}
		lists[n.Attr("numId")] = l
	}
	for _, s := range all.byID {
		for at := 0; lists[s.list] != nil && at < levels; at++ {
			if lists[s.list].levels[at].Val("pStyle") == s.id {
				s.level = strconv.Itoa(at)
			}
		}
	}
	return &numbering{lists}
}

func within(level int) int { return min(max(level, 0), levels-1) }

// next counts a paragraph, and returns nil if it is in no list.
func (n *numbering) next(format *archive.Node, s *style) *item {
	l := n.lists[cmp.Or(format.Val("numPr", "numId"), s.list)]
	at, _ := strconv.Atoi(cmp.Or(format.Val("numPr", "ilvl"), s.level))
	if at = within(at); l == nil || l.levels[at] == nil {
		return nil
	}
	c := l.counts
	c.value[at]++
	for outer := range at + 1 {
		if start, restarts := l.restarts[outer]; restarts {
			c.value[outer] = start
			delete(l.restarts, outer)
		} else if !c.hasBegun[outer] {
			c.value[outer] = l.levels[outer].Get("start").Int("val")
		}
		c.hasBegun[outer] = true
	}
	for inner := at + 1; inner < levels; inner++ {
		if after := l.levels[inner].Get("lvlRestart"); after == nil || at < after.Int("val") {
			c.hasBegun[inner] = false
		}
	}
	if l.levels[at].Val("numFmt") == "bullet" {
		return &item{level: at}
	}
	if label := l.label(at); label != "" {
		return &item{at, label}
	}
	return nil
}

// numerals has a sample of each way to count, for [unpack.Numeral].
var numerals = map[string]string{
	"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalZero": "01",
	"decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳", "ganada": "가나다라마바사아자차카타파하", "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
	"chineseCounting": hanNumerals, "chineseCountingThousand": hanNumerals, "japaneseCounting": hanNumerals, "taiwaneseCountingThousand": hanNumerals,
	"ideographTraditional": "甲乙丙丁戊己庚辛壬癸", "aiueoFullWidth": "アイウエオカキクケコサシスセソタチツテト", "russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя",
}

const hanNumerals = "一二三四五六七八九十"

func (l *list) label(at int) string {
	const longest = 100
	label := text.Clip(l.levels[at].Val("lvlText"), longest)
	for outer := range at + 1 {
		kind := l.levels[outer].Find("numFmt").Attr("val")
		shown := unpack.Numeral(l.counts.value[outer], numerals[kind])
		if isOn(l.levels[at].Get("isLgl")) {
			shown = strconv.Itoa(l.counts.value[outer])
		} else if kind == "none" || kind == "bullet" {
			shown = ""
		}
		label = strings.ReplaceAll(label, "%"+strconv.Itoa(outer+1), shown)
	}
	return text.Line(label)
}
