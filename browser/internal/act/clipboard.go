package act

import (
	"context"
	"runtime"
	"slices"
	"strings"

	"awr/browser/internal/pw"
	"awr/browser/internal/script"
)

// clipboardKey returns "copy", "cut" or "paste" for a chord that does one of them, with its keyboard event.
func clipboardKey(chord string) (command string, event map[string]any) {
	keys := strings.Split(chord, "+")
	key, held := strings.TrimPrefix(strings.ToLower(keys[len(keys)-1]), "key"), keys[:len(keys)-1]
	holds := func(name string) bool { return slices.Contains(held, name) }
	control := holds("Control") || holds("ControlOrMeta") && runtime.GOOS != "darwin"
	meta := holds("Meta") || holds("ControlOrMeta") && runtime.GOOS == "darwin"
	event = map[string]any{"ctrlKey": control, "metaKey": meta, "shiftKey": holds("Shift"), "altKey": holds("Alt")}
	switch letter := strings.ToUpper(key); {
	case (key == "insert" || key == "numpad0") && len(held) > 0: // Insert is also on the number pad.
		command, event["key"], event["code"], event["keyCode"] = map[bool]string{true: "paste", false: "copy"}[holds("Shift")], "Insert", "Insert", 45
	case key == "delete" && holds("Shift"):
		command, event["key"], event["code"], event["keyCode"] = "cut", "Delete", "Delete", 46
	case (control || meta) && len(key) == 1:
		command, event["key"], event["code"], event["keyCode"] = map[string]string{"c": "copy", "x": "cut", "v": "paste"}[key], key, "Key"+letter, letter[0]
	}
	return command, event
}

// useClipboard acts out a key in the page. The real one would reach the user's clipboard.
func (p Press) useClipboard(ctx context.Context, s *Step, command string, event map[string]any) (err error) {
	var in script.Scope = s.MainFrame()
	if active := focused(ctx, s); active != nil {
		in = active.Frame
	}
	request := map[string]any{"command": command, "event": event, "text": ""}
	if command == "paste" {
		request["text"] = s.Clipboard
	}
	for count := max(p.Count, 1); count > 0 && err == nil; count-- {
		_, err = script.Ask[any](ctx, in, "pressClipboardKey", request)
	}
	if pw.LeftPage(err) {
		return nil
	}
	return err
}
