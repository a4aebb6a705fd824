package live

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"awr/internal/base/text"
	"awr/output"
)

// idPattern matches an ID however page.md, a snapshot or a client writes it.
var idPattern = text.Pattern(`(?is)^\[?(?:@|ref=|(?:button|input|select|link)?#)?([LBISE])([1-9]\d{0,8})(?::.*|\])?$`)

// ParseID returns the letter and the number of an ID, as in B1 or e7. The number is 0 if it is none.
func ParseID(written string) (letter string, number int) {
	match := idPattern().FindStringSubmatch(strings.TrimSpace(written))
	if match == nil {
		return "", 0
	}
	number, _ = strconv.Atoi(match[2])
	return strings.Replace(strings.ToUpper(match[1]), "E", "e", 1), number
}

// SplitTarget reads a target as an ID if it has the shape of one, and else as a CSS selector.
// #b1 and button#B1:hover have both, and are CSS unless they stand in page.md's brackets.
func SplitTarget(target string) (ref, selector string) {
	target = strings.TrimSpace(target)
	isCSS := strings.HasPrefix(target, "#") || strings.Contains(target, ":") && !strings.Contains(target, ": ") && target[0] != '['
	if _, number := ParseID(target); number == 0 || isCSS {
		return "", target
	}
	return target, ""
}

// Respell respells a value as the valid one that it matches. An empty value passes.
func Respell(field string, value *string, valid ...string) error {
	if *value == "" {
		return nil
	}
	at := slices.IndexFunc(valid, func(name string) bool { return looseName(name) == looseName(*value) })
	if at < 0 {
		return output.Usage.Errorf("unknown %s %s", field, strconv.Quote(text.Clip(text.Line(*value), 200))).WithHint("Use one of: %s.", strings.Join(valid, ", "))
	}
	*value = valid[at]
	return nil
}

// looseName is the same for scrollIntoView and SCROLL_INTO_VIEW.
func looseName(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("-_ ", r) {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// ModifierKeys lists the keys that can be held.
func ModifierKeys() []string { return []string{"Alt", "Control", "ControlOrMeta", "Meta", "Shift"} }

// keyNames maps the [looseName] of each key, and its common aliases, to Playwright's name.
var keyNames = sync.OnceValue(func() map[string]string {
	names := map[string]string{
		"ctrl": "Control", "cmd": "Meta", "command": "Meta", "win": "Meta", "option": "Alt", "return": "Enter", "esc": "Escape", "del": "Delete",
		"spacebar": "Space", "up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight", "pgup": "PageUp", "pgdn": "PageDown",
	}
	known := append(ModifierKeys(), strings.Fields(`Enter Tab Escape Space Backspace Delete Insert Home End PageUp PageDown
		ArrowUp ArrowDown ArrowLeft ArrowRight CapsLock ContextMenu Backquote Minus Equal Backslash BracketLeft BracketRight
		Semicolon Quote Comma Period Slash NumpadEnter NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal`)...)
	for i := range 26 {
		known = append(known, fmt.Sprintf("Key%c", 'A'+i), fmt.Sprint("F", i%12+1), fmt.Sprint("Digit", i%10), fmt.Sprint("Numpad", i%10))
	}
	for _, name := range known {
		names[looseName(name)] = name
	}
	return names
})

// KeyName returns the name of a key that has one, in any spelling or by an alias, or else "".
func KeyName(name string) string { return keyNames()[looseName(name)] }

// Key respells a key or a chord, such as ctrl+A, as Playwright names it.
func Key(chord string) (string, error) {
	if chord == "" {
		return "", nil
	}
	split := strings.LastIndex(chord[:len(chord)-1], "+") // The last key may be + itself.
	var keys []string
	if split >= 0 {
		keys = strings.Split(chord[:split], "+")
	}
	for i, name := range keys {
		keys[i] = cmp.Or(KeyName(name), name, "+")
		if err := Respell("modifier in key", &keys[i], ModifierKeys()...); err != nil {
			return "", err
		}
	}
	key := cmp.Or(strings.TrimSpace(chord[split+1:]), chord[split+1:])
	switch r, size := utf8.DecodeRuneInString(key); {
	case key == "\n":
		key = "Enter"
	case KeyName(key) != "":
		key = KeyName(key)
	case size != len(key) || !unicode.IsPrint(r) || r > unicode.MaxASCII && len(keys) > 0:
		return "", output.Usage.Errorf("unknown key %s", strconv.Quote(text.Clip(text.Line(key), 200))).
			WithHint("Use one character, Enter, Tab, Escape, Space, Backspace, Delete, Home, End, PageUp, PageDown, ArrowUp, ArrowDown, ArrowLeft, ArrowRight or F1 to F12, or a chord such as Control+a. For text, use type.")
	case slices.Contains(keys, "Shift"):
		key = strings.ToUpper(key)
	case len(keys) > 0:
		key = strings.ToLower(key)
	}
	return strings.Join(append(keys, key), "+"), nil
}
