package e2e

import (
	"archive/tar"
	"compress/gzip"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"awr/browser"
)

const scriptedPage = `<p id=m></p><script>m.textContent = "Written by a script"</script>`

// machine is a desk whose PATH has only the system's tools and the programs that it is given.
type machine struct {
	*desk
	real browser.Setup
}

func newMachine(t *testing.T) *machine {
	t.Parallel()
	setup, err := browser.FindSetup()
	if err != nil || setup.Browser == "" || setup.Driver == "" {
		t.Fatalf("run 'awr doctor --install' first: %+v, %v", setup, err)
	}
	m := &machine{newDesk(t), setup}
	m.env = append(m.env, "PATH="+filepath.Join(m.dir, "bin"), "BROWSER_EXECUTABLE_PATH=", "PLAYWRIGHT_NODEJS_PATH=", "BROWSER_HEADLESS=true")
	m.program("node", m.running(setup.Node))
	m.write("page.html", scriptedPage)
	return m
}

// running is the line of a script that runs a real program.
func (m *machine) running(program string) string {
	return `PATH='` + os.Getenv("PATH") + `' exec '` + program + `' "$@"`
}

func (m *machine) program(name, script string) {
	file := filepath.Join(m.dir, "bin", name)
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		m.Fatal(err)
	}
	// Another test's fork could hold a new file open, which then could not be run.
	m.write("script", "#!/bin/sh\n"+script+"\n")
	runTool(m.T, m.dir, nil, "install", "script", file)
}

func (m *machine) renders() {
	m.Helper()
	wantAll(m.T, m.start("convert", "page.html", "--render", "always", "--out", "-").exits(0).stdout.String(), "Written by a script")
}

func TestABrowserThatCannotStartSaysWhy(t *testing.T) {
	m := newMachine(t)
	m.program("apt-get", "")
	m.program("google-chrome", `echo "$0: error while loading shared libraries: libnss3.so: cannot open shared object file" >&2; exit 127`)
	m.program("chromium-browser", `echo "Command '$0' requires the chromium snap to be installed." >&2; exit 1`)
	for _, command := range [][]string{{"doctor"}, {"convert", "page.html", "--render", "always"}} {
		wantAll(t, m.start(command...).exits(1).stderr.String(), "google-chrome: the library libnss3.so is missing", "the chromium snap, which is not installed", "install-deps chromium")
	}
	m.program("microsoft-edge", m.running(m.real.Browser))
	m.renders()
	wantAll(t, m.start("doctor").exits(0).stdout.String(), "bin/microsoft-edge")
}

func TestAnOldNodeIsReplaced(t *testing.T) {
	m := newMachine(t)
	m.program("node", "echo v18.19.1")
	m.program("chromium", m.running(m.real.Browser))
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		files := os.DirFS(m.real.Driver)
		if folder, isNode := strings.CutSuffix(path.Base(r.URL.Path), ".tar.gz"); isNode {
			files = fstest.MapFS{folder + "/bin/node": {Data: []byte("#!/bin/sh\n" + m.running(m.real.Node)), Mode: 0o755}}
		} else {
			files = onlyPackage{files}
		}
		packed, _ := gzip.NewWriterLevel(w, gzip.NoCompression)
		archive := tar.NewWriter(packed)
		if archive.AddFS(files) != nil || archive.Close() != nil || packed.Close() != nil {
			t.Error("the mirror could not pack", r.URL)
		}
	}))
	defer mirror.Close()
	m.env = append(m.env, "XDG_CACHE_HOME="+filepath.Join(m.dir, "cache"), "NODE_MIRROR="+mirror.URL, "PLAYWRIGHT_GO_NPM_REGISTRY="+mirror.URL)
	wantAll(t, m.start("doctor").exits(1).stdout.String(), "is Node.js 18, and the driver needs 20")
	wantAll(t, m.start("doctor", "--install").exits(0).stdout.String(), filepath.Join(m.dir, "cache"), "a test page ran")
	m.renders()
}

// onlyPackage leaves out the launcher's files, which other tests may be writing.
type onlyPackage struct{ fs.FS }

func (o onlyPackage) ReadDir(name string) ([]fs.DirEntry, error) {
	if name != "." {
		return fs.ReadDir(o.FS, name)
	}
	info, err := fs.Stat(o.FS, "package")
	return []fs.DirEntry{fs.FileInfoToDirEntry(info)}, err
}

// A snap may use only its own folder, so this one refuses any other for its profile.
func TestASnapIsGivenFoldersThatItCanReach(t *testing.T) {
	m := newMachine(t)
	m.program("chromium-browser", `# It stands for /snap/bin/chromium.
case "$*" in *--user-data-dir="$HOME"/snap/chromium/common/*) ;; *) exit 1 ;; esac
`+m.running(m.real.Browser))
	m.env = append(m.env, "HOME="+m.dir, "XDG_CACHE_HOME="+filepath.Dir(filepath.Dir(m.real.Driver)))
	m.renders()

	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`<!doctype html><a href="data:text/plain,Fares" download=fares.txt>Fares</a><input type=file onchange="files[0].text().then(text => m.textContent = 'Got ' + text)"><p id=m>`))
	}))
	defer site.Close()
	defer func() { m.start("tab", "stop").exits(0) }()
	m.start("tab", "open", site.URL).exits(0)
	wantAll(t, m.start("tab", "click", "a").exits(0).stdout.String(), "fares.txt")
	wantAll(t, m.read(".awr/files/fares.txt"), "Fares")
	wantAll(t, m.start("tab", "upload", "input", ".awr/files/fares.txt").exits(0).stdout.String(), "Got Fares")
}
