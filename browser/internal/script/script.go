// Package script holds the JavaScript that awr runs in pages.
package script

import (
	"embed"
	"io/fs"
	"strings"
	"sync"
)

//go:embed page/*.js act/*.js
var files embed.FS

// pinGlobals keeps the built-ins whose names pages like to give to things of their own.
const pinGlobals = "const {Map, Set, WeakMap, Node, Element, Promise, Proxy, Reflect, getComputedStyle} = window;\n"

// Page is the scripts of page/ as one expression, which is safe to run twice. It is installed in
// every document before the page's own.
var Page = sync.OnceValue(func() string { return "void (() => {\n" + pinGlobals + Source("page/*.js") + "install();\n})()" })

// actSource declares the functions of act/. It is sent with each call, so it leaves nothing in the page
// and costs a load nothing.
var actSource = sync.OnceValue(func() string { return pinGlobals + Source("act/*.js") })

// Source joins the files that match a pattern.
func Source(pattern string) string {
	var joined strings.Builder
	names, _ := fs.Glob(files, pattern)
	for _, name := range names {
		source, _ := files.ReadFile(name) // Embedded files are always there.
		joined.Write(source)
	}
	return joined.String()
}
