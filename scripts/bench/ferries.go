package main

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"

	"awr/internal/base/web/webtest"
)

var (
	//go:embed testdata/article.html
	article string
	//go:embed testdata/article.js
	articleScript string
)

// The pages of the browser's benchmarks.
const plainPage, outsideScriptPage, reactPage, trackersPage = "/plain", "/outside-script", "/react", "/trackers"

// scriptedText is on each page only once its script has run.
const scriptedText = "12 sailings a day"

// trackers is a page's usual load of requests to others, to be given their origin.
const trackers = `<script async src="%[1]s/tag.js"></script><img src="%[1]s/pixel.gif" width=1 height=1 alt="">
<iframe src="%[1]s/advert" width=300 height=250></iframe><script>fetch("%[1]s/collect", {method: "POST", mode: "no-cors"})</script>`

// ferries is the site of those pages, with a third party that never answers.
type ferries struct {
	*httptest.Server
	thirdParty *webtest.Server
}

func serveFerries(reactBundle string) ferries {
	thirdParty := webtest.NewServer(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	plain := article + "<script>" + articleScript + "</script>"
	files := map[string]string{
		plainPage:         plain,
		outsideScriptPage: article + `<script src="/article.js"></script>`,
		reactPage:         `<!doctype html><title>Timetable</title><div id="root"></div><script type="module" src="/timetable.js"></script>`,
		trackersPage:      plain + fmt.Sprintf(trackers, thirdParty.URL),
		"/article.js":     articleScript,
		"/timetable.js":   reactBundle,
	}
	return ferries{httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("Content-Type", "text/html; charset=utf-8"); strings.HasSuffix(r.URL.Path, ".js") {
			w.Header().Set("Content-Type", "text/javascript")
		}
		_, _ = io.WriteString(w, files[r.URL.Path])
	})), thirdParty}
}

func (f ferries) close() {
	f.thirdParty.Close()
	f.Close()
}

// bundleReactApp uses the libraries of 'make test-apps'.
func (b *toolbox) bundleReactApp(ctx context.Context) (string, error) {
	modules := filepath.Join(b.root, ".tools", "app-libraries", "node_modules")
	bundler := tool{name: "esbuild", path: filepath.Join(modules, ".bin", "esbuild"), dir: b.root, env: []string{"NODE_PATH=" + modules}}
	bundle, err := bundler.run(ctx, "scripts/bench/testdata/timetable.jsx", "--bundle", "--minify")
	if err != nil {
		return "", fmt.Errorf("%w\nRun scripts/build-apps.sh, which installs React", err)
	}
	return bundle, nil
}

func checkShown(name, shown, wanted string) error {
	if !strings.Contains(shown, wanted) {
		return fmt.Errorf("%s did not show %q:\n%s", name, wanted, shown)
	}
	return nil
}
