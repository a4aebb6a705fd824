package act_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"awr/browser"
	bt "awr/browser/internal/browsertest"
	"awr/browser/internal/pw"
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
	actWrite(t, bt.Files(), "one.txt")
	actWrite(t, bt.Files(), "two.txt")
	upload := func(selector string, paths ...string) browser.Action {
		return browser.Action{Kind: "upload", Selector: selector, Paths: paths}
	}
	bt.RunOn(t, `<input id=f type=file hidden><button id=pick onclick="f.click()">Pick</button>`,
		bt.Fails(upload("#f", actWrite(t, t.TempDir(), "outside.txt")), output.Forbidden),
		bt.Fails(upload("#f", "missing.txt"), output.NotFound),
		bt.Fails(upload("#f", "one.txt", "two.txt"), output.Usage),
		bt.OK(bt.Click("#pick"), "file chooser opened, and was given nothing"),
		bt.OK(upload("#f", "one.txt"), "one.txt"), bt.Holds("f.files[0].text()", `"text of one.txt"`),
		bt.OK(upload("#pick", "two.txt"), "two.txt"), bt.Holds("f.files[0].name", `"two.txt"`),
		bt.OK(upload("", "one.txt"), "next file chooser"), bt.OK(bt.Click("#pick"), `was given "one.txt"`),
		bt.Holds("f.files[0].name", `"one.txt"`),
	)
}

func TestDownloads(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	b := browser.New(browser.Options{Headless: true, FileDir: dir})
	defer b.Stop()
	s := bt.Serve(t, bt.Routes{
		"/":     `<a id=a href=/file>Get</a> <a id=b download=made.txt href="data:text/plain,made">Make</a> <button>Dead</button>`,
		"/file": bt.Reply(http.StatusOK, "a,b", "Content-Disposition", `attachment; filename="../report.csv"`),
	})
	tab := bt.Must[*browser.Tab](t)(b.NewTab(t.Context()))
	actWrite(t, dir, "report.csv")
	bt.Run(t, tab,
		bt.OK(browser.Action{Kind: "navigate", URL: s.URL}),
		bt.OK(bt.Click("#a"), "changed=true status=0", "Downloaded", "report-2.csv", "!failed"),
		bt.OK(browser.Action{Kind: "download", Path: "moved.csv"}, "moved.csv"),
		bt.OK(browser.Action{Kind: "download", Selector: "#b", Path: "in/named.txt"}, "named.txt"),
		bt.OK(browser.Action{Kind: "navigate", URL: s.URL + "/file"}, "Downloaded", "report-2.csv"),
		bt.Fails(browser.Action{Kind: "download", Selector: "#a", Path: "../out.csv"}, output.Forbidden),
		bt.Fails(browser.Action{Kind: "download", Selector: "button", TimeoutMS: 1500}, output.Timeout),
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
	tab := bt.OpenIn(t, bt.Own(t, browser.Options{FileDir: dir}), bt.Serve(t, bt.Routes{"/": exporter + `
		<button id=burst onclick="for (let i = 0; i < 30; i++) send('burst' + i)">Burst</button>
		<button id=slow onclick="let i = 0, t = setInterval(() => { send('slow' + i); if (++i == 30) clearInterval(t) }, 70)">Slow</button>`}).URL)
	for _, name := range []string{"burst", "slow"} {
		result := bt.Act(t, tab, browser.Action{Kind: "click", Selector: "#" + name, TimeoutMS: 30_000})
		if bt.Expect(t, result.Changes, "20 more, 30 in all"); len(result.Downloads) != 30 {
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

func TestAClickForTwoFilesTellsWhereTheyAre(t *testing.T) {
	t.Parallel()
	tab, _ := bt.Open(t, bt.Routes{"/": exporter + `<button onclick="send('left'); send('right'); for (const end = Date.now() + 500; Date.now() < end;);">Both</button>`})
	result := bt.Act(t, tab, browser.Action{Kind: "download", Selector: "button", Path: "pair.txt"})
	if len(result.Downloads) != 2 {
		t.Fatal(result.Changes)
	}
	for _, file := range result.Downloads {
		bt.Must[os.FileInfo](t)(os.Stat(file.Path))
	}
}

func TestAnOfferEndsWithItsPage(t *testing.T) {
	t.Parallel()
	tab, s := bt.Open(t, bt.Routes{"/": exporter, "/next": "<p>Next"})
	page := tab.Internals().View()
	bt.Must[any](t)(page.ExpectDownload(func() error {
		_, err := page.Evaluate("send('late')")
		return err
	}))
	bt.Run(t, tab, bt.OK(browser.Action{Kind: "navigate", URL: s.URL + "/next"}, `"late.txt" by itself, which was not saved`, "!To save it"))
}

func TestAPagesOwnDownloadIsSavedOnRequest(t *testing.T) {
	scratch, dir := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", scratch)
	s := bt.Serve(t, bt.Routes{
		"/":       `<a href=/thanks>Get</a>`,
		"/thanks": exporter + `<p>Thanks<script>send("offered"); send("second")</script>`,
		"/meta":   `<meta http-equiv=refresh content="0;url=/file"><p>Wait`,
		"/file":   bt.Reply(http.StatusOK, "a,b", "Content-Disposition", `attachment; filename="report.csv"`),
	})
	tab := bt.OpenIn(t, bt.Own(t, browser.Options{FileDir: dir}), s.URL)
	bt.Run(t, tab,
		bt.OK(browser.Action{Kind: "navigate", URL: s.URL + "/meta"}, `"report.csv" by itself, which is not saved`, "!Downloaded"),
		bt.OK(browser.Action{Kind: "navigate", URL: s.URL}),
		bt.OK(bt.Click("a"), `"offered.txt" by itself`, "!Downloaded"),
		bt.OK(browser.Action{Kind: "download", Path: "asked.txt"}, "Downloaded", "asked.txt"),
		bt.OK(browser.Action{Kind: "navigate", URL: s.URL}),
		bt.OK(browser.Action{Kind: "download", Selector: "a", Path: "clicked.txt"}, "Downloaded", "clicked.txt"),
		bt.OK(browser.Action{Kind: "navigate", URL: s.URL}),
	)
	if files := bt.Must[[]string](t)(filepath.Glob(filepath.Join(dir, "*"))); len(files) != 2 {
		t.Errorf("saved: %v", files)
	}
	var left []string
	if !pw.Poll(t.Context(), time.Minute, func() bool {
		left = bt.Must[[]string](t)(filepath.Glob(filepath.Join(scratch, "*", "playwright-artifacts-*", "*")))
		return len(left) == 0
	}) {
		t.Errorf("temporary files: %v", left)
	}
}

func TestRenderingKeepsNoDownload(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	b := browser.New(browser.Options{Headless: true, FileDir: dir})
	defer b.Stop()
	s := bt.Serve(t, bt.Routes{
		"/":     `<p>Wait</p><a id=a download=made.txt href="data:text/plain,made"></a><script>a.click(); setTimeout(Object, 500)</script>`,
		"/file": bt.Reply(http.StatusOK, "a,b", "Content-Disposition", `attachment; filename="report.csv"`),
	})
	for _, path := range []string{"/file", "/"} {
		bt.Must[*reader.Rendering](t)(b.Render(t.Context(), reader.RenderRequest{URL: s.URL + path}))
	}
	if files := bt.Must[[]os.DirEntry](t)(os.ReadDir(dir)); len(files) > 0 {
		t.Errorf("left behind: %v", files)
	}
}

func TestLocalPagesAreNotRead(t *testing.T) {
	t.Parallel()
	tab, s := bt.Open(t, bt.Routes{"/": "<p>Web"})
	// The user of an attached browser may open a file.
	if _, err := tab.Internals().View().Goto("file://" + actWrite(t, t.TempDir(), "private.txt")); err != nil {
		t.Fatal(err)
	}
	if _, err := tab.Read(t.Context()); !errors.Is(err, output.Forbidden) {
		t.Errorf("read: %v", err)
	}
	bt.Run(t, tab, bt.Fails(browser.Action{Kind: "evaluate", Fn: "1"}, output.Forbidden),
		bt.OK(browser.Action{Kind: "navigate", URL: s.URL}), bt.Fails(browser.Action{Kind: "back"}, output.Forbidden))
}
