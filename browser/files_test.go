package browser

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"awr/output"
	"awr/reader"
)

func actWrite(t *testing.T, dir, name string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte("text of "+name), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestUploads(t *testing.T) {
	actWrite(t, live().options.FileDir, "one.txt")
	actWrite(t, live().options.FileDir, "two.txt")
	upload := func(selector string, paths ...string) Action {
		return Action{Kind: "upload", Selector: selector, Paths: paths}
	}
	actOn(t, `<input id=f type=file hidden><button id=pick onclick="f.click()">Pick</button>`,
		actFails(upload("#f", actWrite(t, t.TempDir(), "outside.txt")), output.Forbidden),
		actFails(upload("#f", "missing.txt"), output.NotFound),
		actFails(upload("#f", "one.txt", "two.txt"), output.Usage),
		actOK(actClick("#pick"), "file chooser opened, and was given nothing"),
		actOK(upload("#f", "one.txt"), "one.txt"), actHolds("f.files[0].text()", `"text of one.txt"`),
		actOK(upload("#pick", "two.txt"), "two.txt"), actHolds("f.files[0].name", `"two.txt"`),
		actOK(upload("", "one.txt"), "next file chooser"), actOK(actClick("#pick"), `was given "one.txt"`),
		actHolds("f.files[0].name", `"one.txt"`),
	)
}

func TestDownloads(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	b := New(Options{Headless: true, FileDir: dir})
	defer b.Stop()
	s := serve(t, routes{
		"/":     `<a id=a href=/file>Get</a> <a id=b download=made.txt href="data:text/plain,made">Make</a> <button>Dead</button>`,
		"/file": reply(http.StatusOK, "a,b", "Content-Disposition", `attachment; filename="../report.csv"`),
	})
	tab := must[*Tab](t)(b.NewTab(t.Context()))
	actWrite(t, dir, "report.csv")
	actRun(t, tab,
		actOK(Action{Kind: "navigate", URL: s.url}),
		actOK(actClick("#a"), "changed=true status=0", "Downloaded", "report-2.csv", "!failed"),
		actOK(Action{Kind: "download", Path: "moved.csv"}, "moved.csv"),
		actOK(Action{Kind: "download", Selector: "#b", Path: "in/named.txt"}, "named.txt"),
		actOK(Action{Kind: "navigate", URL: s.url + "/file"}, "Downloaded", "report-2.csv"),
		actFails(Action{Kind: "download", Selector: "#a", Path: "../out.csv"}, output.Forbidden),
		actFails(Action{Kind: "download", Selector: "button", TimeoutMS: 1500}, output.Timeout),
	)
	for name, want := range map[string]string{"report.csv": "text of report.csv", "report-2.csv": "a,b", "moved.csv": "a,b", "in/named.txt": "made"} {
		if got, err := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}

const exporter = `<script>function send(name) {
	const a = Object.assign(document.createElement("a"), {href: URL.createObjectURL(new Blob([name])), download: name + ".txt"});
	a.click(); URL.revokeObjectURL(a.href) }</script>`

func TestEveryFileOfAnExportIsSaved(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	tab := openIn(t, ownBrowser(t, Options{FileDir: dir}), serve(t, routes{"/": exporter + `
		<button id=burst onclick="for (let i = 0; i < 30; i++) send('burst' + i)">Burst</button>
		<button id=slow onclick="let i = 0, t = setInterval(() => { send('slow' + i); if (++i == 30) clearInterval(t) }, 70)">Slow</button>`}).url)
	for _, name := range []string{"burst", "slow"} {
		result := act(t, tab, Action{Kind: "click", Selector: "#" + name, TimeoutMS: 30_000})
		if expect(t, result.Changes, "20 more, 30 in all"); len(result.Downloads) != 30 {
			t.Errorf("%s: %d downloads", name, len(result.Downloads))
		}
		for i := range 30 {
			want := fmt.Sprint(name, i)
			if got, err := os.ReadFile(filepath.Join(dir, want+".txt")); string(got) != want {
				t.Errorf("%s: %q, %v", want, got, err)
			}
		}
	}
}

func TestAPagesOwnDownloadIsSavedOnRequest(t *testing.T) {
	scratch, dir := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", scratch)
	s := serve(t, routes{
		"/":       `<a href=/thanks>Get</a>`,
		"/thanks": exporter + `<p>Thanks<script>send("offered"); send("second")</script>`,
		"/meta":   `<meta http-equiv=refresh content="0;url=/file"><p>Wait`,
		"/file":   reply(http.StatusOK, "a,b", "Content-Disposition", `attachment; filename="report.csv"`),
	})
	tab := openIn(t, ownBrowser(t, Options{FileDir: dir}), s.url)
	actRun(t, tab,
		actOK(Action{Kind: "navigate", URL: s.url + "/meta"}, `"report.csv" by itself, which is not saved`, "!Downloaded"),
		actOK(Action{Kind: "navigate", URL: s.url}),
		actOK(actClick("a"), `"offered.txt" by itself`, "!Downloaded"),
		actOK(Action{Kind: "download", Path: "asked.txt"}, "Downloaded", "asked.txt"),
		actOK(Action{Kind: "navigate", URL: s.url}),
		actOK(Action{Kind: "download", Selector: "a", Path: "clicked.txt"}, "Downloaded", "clicked.txt"),
		actOK(Action{Kind: "navigate", URL: s.url}),
	)
	if files := must[[]string](t)(filepath.Glob(filepath.Join(dir, "*"))); len(files) != 2 {
		t.Errorf("saved: %v", files)
	}
	var left []string
	if !poll(t.Context(), callLimit, func() bool {
		left = must[[]string](t)(filepath.Glob(filepath.Join(scratch, "*", "playwright-artifacts-*", "*")))
		return len(left) == 0
	}) {
		t.Errorf("temporary files: %v", left)
	}
}

func TestRenderingKeepsNoDownload(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	b := New(Options{Headless: true, FileDir: dir})
	defer b.Stop()
	s := serve(t, routes{
		"/":     `<p>Wait</p><a id=a download=made.txt href="data:text/plain,made"></a><script>a.click(); setTimeout(Object, 500)</script>`,
		"/file": reply(http.StatusOK, "a,b", "Content-Disposition", `attachment; filename="report.csv"`),
	})
	for _, path := range []string{"/file", "/"} {
		must[*reader.Rendering](t)(b.Render(t.Context(), reader.RenderRequest{URL: s.url + path}))
	}
	if files := must[[]os.DirEntry](t)(os.ReadDir(dir)); len(files) > 0 {
		t.Errorf("left behind: %v", files)
	}
}

func TestFileNamesAreSafe(t *testing.T) {
	for suggested, want := range map[string]string{
		"報告 (1).pdf": "報告 (1).pdf", "../.profile": "profile", "-rf $(a)": "rf _(a)", "..": "download",
		strings.Repeat("語", 99) + ".txt": strings.Repeat("語", 65) + ".txt",
	} {
		if got := safeFileName(suggested); got != want {
			t.Errorf("%q: got %q", suggested, got)
		}
	}
}

func TestLocalPagesAreNotRead(t *testing.T) {
	t.Parallel()
	tab, s := openLive(t, routes{"/": "<p>Web"})
	// The user of an attached browser may open a file.
	if _, err := tab.page.Goto("file://" + actWrite(t, t.TempDir(), "private.txt")); err != nil {
		t.Fatal(err)
	}
	if _, err := tab.Read(t.Context()); !errors.Is(err, output.Forbidden) {
		t.Errorf("read: %v", err)
	}
	actRun(t, tab, actFails(Action{Kind: "evaluate", Fn: "1"}, output.Forbidden),
		actOK(Action{Kind: "navigate", URL: s.url}), actFails(Action{Kind: "back"}, output.Forbidden))
}
