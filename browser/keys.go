package browser

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"awr/output"
)

func modifierKeys() []string { return []string{"Alt", "Control", "ControlOrMeta", "Meta", "Shift"} }

// keyNames maps the [looseName] of each key, and its common aliases, to Playwright's name.
var keyNames = sync.OnceValue(func() map[string]string {
	names := map[string]string{
		"ctrl": "Control", "cmd": "Meta", "command": "Meta", "win": "Meta", "option": "Alt", "return": "Enter", "esc": "Escape", "del": "Delete",
		"spacebar": "Space", "up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight", "pgup": "PageUp", "pgdn": "PageDown",
	}
	known := append(modifierKeys(), strings.Fields(`Enter Tab Escape Space Backspace Delete Insert Home End PageUp PageDown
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

func keyAlias(name string) string { return keyNames()[looseName(name)] }

// canonicalKey respells a key or a chord, such as ctrl+A, as Playwright names it.
func canonicalKey(chord string) (string, error) {
	split := strings.LastIndex(chord[:len(chord)-1], "+") // The last key may be + itself.
	var keys []string
	if split >= 0 {
		keys = strings.Split(chord[:split], "+")
	}
	for i, name := range keys {
		keys[i] = cmp.Or(keyAlias(name), name, "+")
		if err := oneOf("modifier in key", &keys[i], modifierKeys()...); err != nil {
			return "", err
		}
	}
	key := cmp.Or(strings.TrimSpace(chord[split+1:]), chord[split+1:])
	switch r, size := utf8.DecodeRuneInString(key); {
	case key == "\n":
		key = "Enter"
	case keyAlias(key) != "":
		key = keyAlias(key)
	case size != len(key) || !unicode.IsPrint(r) || r > unicode.MaxASCII && len(keys) > 0:
		return "", output.Usage.Errorf("unknown key %s", quote(key)).
			WithHint("Use one character, Enter, Tab, Escape, Space, Backspace, Delete, Home, End, PageUp, PageDown, ArrowUp, ArrowDown, ArrowLeft, ArrowRight or F1 to F12, or a chord such as Control+a. For text, use type.")
	case slices.Contains(keys, "Shift"):
		key = strings.ToUpper(key)
	case len(keys) > 0:
		key = strings.ToLower(key)
	}
	return strings.Join(append(keys, key), "+"), nil
}
