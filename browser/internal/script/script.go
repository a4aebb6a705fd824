// Package script holds the JavaScript that awr runs in pages.
package script

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/pw"
	"awr/output"
)

//go:embed page/*.js act/*.js
var files embed.FS

// pinGlobals keeps the built-ins whose names pages like to give to things of their own.
const pinGlobals = "const {Map, Set, WeakMap, Node, Element, Promise, Proxy, Reflect, getComputedStyle} = window;\n"

// Page is the scripts of page/ as one expression, which is safe to run twice. It is installed in
// every document before the page's own.
var Page = sync.OnceValue(func() string { return "void (() => {\n" + pinGlobals + Source("page/*.js") + "install();\n})()" })

// actKey is where a document keeps the functions of act/. They are sent with the first call that needs
// them, so they cost a load nothing.
const actKey = `Symbol.for("awr.act")`

var installAct = sync.OnceValue(func() string {
	source := Source("act/*.js")
	var names []string
	for _, declared := range regexp.MustCompile(`(?m)^/\* exported (.*) \*/`).FindAllStringSubmatch(rawSource("act/*.js"), -1) {
		names = append(names, declared[1])
	}
	return fmt.Sprintf("%s in window || Object.defineProperty(window, %[1]s, {value: (() => {%s\nreturn Object.freeze({%s}) })()});", actKey, pinGlobals+source, strings.Join(names, ", "))
})

func rawSource(pattern string) string {
	var joined strings.Builder
	names, _ := fs.Glob(files, pattern)
	for _, name := range names {
		source, _ := files.ReadFile(name) // Embedded files are always there.
		joined.Write(source)
	}
	return joined.String()
}

// Source joins the files that match a pattern, without the lines that are only comment.
func Source(pattern string) string {
	var joined strings.Builder
	for line := range strings.Lines(rawSource(pattern)) {
		if line = strings.TrimLeft(line, " "); !isComment(strings.TrimSpace(line)) {
			joined.WriteString(line)
		}
	}
	return joined.String()
}

// isComment knows only the forms that these files use: code never starts a line with a star.
func isComment(line string) bool {
	_, rest, _ := strings.Cut(line, "*/")
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "*") || strings.HasPrefix(line, "/*") && rest == ""
}

// thrown starts the reply of a script that failed. A page can make any script throw, and its words
// must not pass for Playwright's.
const thrown = "!"

// decode reads the reply of a script. Only strings cross over, because Playwright packs objects
// with globals that a page may have replaced.
func decode[T any](reply any, err error) (result T, _ error) {
	encoded, _ := reply.(string)
	if err != nil {
		return result, err
	}
	if strings.HasPrefix(encoded, thrown) {
		return result, output.Failed.Errorf("the page broke awr's script in it").WithHint("Reload the page, or load another.")
	}
	return result, json.Unmarshal([]byte(encoded), &result)
}

// Document is a frame, or whatever else runs an expression in one.
type Document interface {
	Evaluate(expression string, argument ...any) (any, error)
}

// Call runs a method of install.js in a frame and returns its result as a T.
func Call[T any](ctx context.Context, frame Document, method string, argument any) (T, error) {
	literal, _ := json.Marshal(argument) // Arguments are plain data.
	expression := fmt.Sprintf(`window[Symbol.for("awr")]?.call(%q, %s).catch(() => %q)`, method, literal, thrown)
	return pw.Await(ctx, func() (T, error) {
		reply, err := frame.Evaluate(expression)
		if err == nil && reply == nil { // The document is older than the tab's set-up.
			reply, err = frame.Evaluate(Page() + "," + expression)
		}
		return decode[T](reply, err)
	})
}

// Scope is where a function of act/ runs: on an element, on a value, or on the root of a frame.
type Scope interface {
	Document
	EvaluateHandle(expression string, argument ...any) (playwright.JSHandle, error)
}

// lacksAct is the reply of a document that has yet to be given the functions of act/.
const lacksAct = "awr.act?"

// callAct has evaluate run a function of act/, and pass its result through wrap.
func callAct[T any](evaluate func(string, ...any) (T, error), wrap, function string, argument any) (T, error) {
	literal, _ := json.Marshal(argument) // Arguments are plain data.
	call := fmt.Sprintf("try { return %s(await window[%s].%s(subject ?? document.documentElement, %s) ?? null) } catch { return %q }}", wrap, actKey, function, literal, thrown)
	reply, err := evaluate(fmt.Sprintf("async (subject) => { if (!(%s in window)) return %q; %s", actKey, lacksAct, call))
	if err == nil && fmt.Sprint(reply) == lacksAct {
		return evaluate("async (subject) => {" + installAct() + call)
	}
	return reply, err
}

// Ask calls a function of act/ and returns its result as a T.
func Ask[T any](ctx context.Context, in Scope, function string, argument any) (T, error) {
	return pw.Await(ctx, func() (T, error) { return decode[T](callAct(in.Evaluate, "JSON.stringify", function, argument)) })
}

// Handle calls a function of act/ and leaves its result in the page. It must be disposed of.
func Handle(ctx context.Context, in Scope, function string, argument any) (playwright.JSHandle, error) {
	return pw.Await(ctx, func() (playwright.JSHandle, error) { return callAct(in.EvaluateHandle, "", function, argument) })
}

// MarkFrame has a frame's parent write a marker in its place, for its content to be spliced in.
func MarkFrame(ctx context.Context, frame playwright.Frame, marker string) error {
	return pw.Do(ctx, func() error {
		element, err := frame.FrameElement()
		if err == nil {
			_, err = element.Evaluate(`(element, marker) => void window[Symbol.for("awr")].markFrame(element, marker)`, marker)
		}
		return err
	})
}

// Storage is the argument of storage.js.
type Storage struct {
	Kind  string            `json:"kind"`
	Set   map[string]string `json:"set"`
	Clear bool              `json:"clear"`
}
