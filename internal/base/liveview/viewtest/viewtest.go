// Package viewtest has the checks that each of awr's own pages must pass.
package viewtest

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Faults is an expression that lists what is wrong with a page: axe-core's serious violations, controls
// under 44 px, and sideways scrolling.
func Faults(t *testing.T) string {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	axe, err := os.ReadFile(filepath.Join(filepath.Dir(here), "../../../../.tools/axe/node_modules/axe-core/axe.min.js"))
	if err != nil {
		t.Fatalf("%v: run 'make test', which installs axe-core", err)
	}
	return "async () => { if (!window.axe) { " + string(axe) + `
		}
		const { violations } = await window.axe.run({ preload: false });
		const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact)).map(({ id, nodes }) => id + " " + nodes[0].html);
		const small = [...document.querySelectorAll("button, select, input, summary, textarea:not(.keys), .sources a")].filter((control) => {
			const { width, height } = control.getBoundingClientRect();
			return width > 0 && Math.min(width, height) < 44;
		});
		return [...serious, ...small.map((control) => "small " + control.outerHTML), ...(document.documentElement.scrollWidth > innerWidth ? ["too wide"] : [])];
	}`
}
