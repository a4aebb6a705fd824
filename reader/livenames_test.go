package reader_test

import (
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"awr/browser"
)

func TestALiveTabHasOneNameForAControl(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a browser")
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`<!DOCTYPE html><p><button aria-label="Close the offer">Cancel</button>
			<p><button><i class="fa-solid fa-trash-can"></i></button> <button class=next></button> <button title=Zoom>+</button>
			<p><label>Town <input aria-label=Destination></label><p><label>Seats <input></label>
			<p>Code: <input name=c><p><input type=checkbox> Return trip`))
	}))
	defer site.Close()
	chromium := browser.New(browser.Options{Headless: true})
	if err := chromium.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	defer chromium.Stop()
	tab, _, err := chromium.OpenTab(t.Context(), site.URL)
	if err != nil {
		t.Fatal(err)
	}
	page, err := tab.Read(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	snapshot, err := tab.Snapshot(t.Context(), browser.SnapshotOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"Close the offer", "trash can", "next", "Zoom", "Destination", "Seats", "Code:", "Return trip"} {
		if !strings.Contains(page.Markdown(), ": "+name) || !strings.Contains(snapshot.Text, strconv.Quote(name)) {
			t.Errorf("%q is not in both:\n%s\n%s", name, page.Markdown(), snapshot.Text)
		}
	}
	for _, shown := range []string{"Cancel", "Town", "Seats", "Return trip"} {
		if strings.Count(page.Markdown(), shown) != 1 {
			t.Errorf("%q is not there once:\n%s", shown, page.Markdown())
		}
	}
}
