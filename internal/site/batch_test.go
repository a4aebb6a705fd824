package site

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/text/encoding/unicode"

	"awr/internal/base/web"
	"awr/output"
	"awr/reader"
)

// newBatch calls visit in place of each request.
func newBatch(dir string, visit func(reader.Options, string) error, addresses ...string) Batch {
	b := Batch{Dir: dir, Jobs: 1, PerHost: 2, Report: func(Record) error { return nil }, Progress: func(int) {}}
	for _, address := range addresses {
		b.Sources = append(b.Sources, Source{Name: address, URL: address})
	}
	b.Convert = func(_ context.Context, source Source, options reader.Options) (*reader.Page, error) {
		return &reader.Page{ID: options.PageID, Title: source.Name, SourceURL: source.Key()}, visit(options, source.URL)
	}
	return b
}

func wantTally(t *testing.T, b Batch, want Tally) {
	t.Helper()
	if got, err := b.Run(t.Context()); err != nil || got != want {
		t.Fatalf("got %+v, %v; want %+v", got, err, want)
	}
}

func outcomes(t *testing.T, dir string) (all []string) {
	t.Helper()
	for record, err := range ReadIndex(dir) {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, record.PageID+string(record.Code))
	}
	return all
}

func busy(options reader.Options, seconds string) error {
	options.OnBusy(http.Header{"Retry-After": {seconds}})
	return output.HTTPStatus.Errorf("busy")
}

func TestPauseHoldsOneHostOnly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var visits []string
		start := time.Now()
		wantTally(t, newBatch("", func(options reader.Options, address string) error {
			if visits = append(visits, fmt.Sprint(address[7:], "@", time.Since(start))); len(visits) == 1 {
				return busy(options, "60")
			}
			return nil
		}, "http://a/1", "http://a/2", "http://b/1"), Tally{Converted: 3})
		slices.Sort(visits)
		if want := []string{"a/1@0s", "a/1@1m0s", "a/2@1m0s", "b/1@0s"}; !slices.Equal(visits, want) {
			t.Errorf("visits %v, want %v", visits, want)
		}
	})
}

func TestAHostThatStaysBusyIsGivenUp(t *testing.T) {
	for seconds, want := range map[string]int{"5": 2 * (1 + web.MaxRetries), "3600": 1} {
		synctest.Test(t, func(t *testing.T) {
			visits := 0
			wantTally(t, newBatch("", func(options reader.Options, _ string) error {
				visits++
				return busy(options, seconds)
			}, "http://a/1", "http://a/2"), Tally{Failed: 2})
			if visits != want {
				t.Errorf("Retry-After %s: %d visits, want %d", seconds, visits, want)
			}
		})
	}
}

func TestNoRedirectReachesAPausedHost(t *testing.T) {
	var requests atomic.Int32
	target := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusServiceUnavailable)
	}))
	defer target.Close()
	shortener := httptest.NewServer(http.RedirectHandler(target.URL, http.StatusFound))
	defer shortener.Close()
	wantTally(t, newBatch("", func(options reader.Options, address string) error {
		_, err := reader.ConvertURL(t.Context(), address, options)
		return err
	}, shortener.URL, shortener.URL, target.URL), Tally{Failed: 3})
	if requests.Load() != 1 {
		t.Errorf("the paused host got %d requests", requests.Load())
	}
}

func TestHostsGetTheirShareOfJobs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		starts, start := map[string]int{}, time.Now()
		b := newBatch("", func(_ reader.Options, address string) error {
			mu.Lock()
			starts[fmt.Sprint(address[7:], time.Since(start))]++
			mu.Unlock()
			time.Sleep(time.Second)
			return nil
		}, append(slices.Repeat([]string{"http://a"}, 5), "http://b")...)
		b.Jobs = 4
		wantTally(t, b, Tally{Converted: 6})
		if got, want := fmt.Sprint(starts), "map[a0s:2 a1s:2 a2s:1 b0s:1]"; got != want {
			t.Errorf("starts %s, want %s", got, want)
		}
	})
}

func TestPanicAndInterruptLeaveAResumableFolder(t *testing.T) {
	dir, addresses := t.TempDir(), []string{"http://a", "http://b", "http://c", "http://d"}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	resumed := newBatch(dir, func(reader.Options, string) error { return nil }, addresses...)
	resumed.Resume = true
	_, err := newBatch(dir, func(_ reader.Options, address string) error {
		switch address {
		case "http://a":
			panic("bad page")
		case "http://c":
			if _, err := resumed.Run(ctx); err == nil || !strings.Contains(err.Error(), "another batch") {
				t.Errorf("a second batch in the folder gave %v", err)
			}
			interrupt()
		}
		return ctx.Err()
	}, addresses...).Run(ctx)
	if got := outcomes(t, dir); !errors.Is(err, context.Canceled) || !slices.Equal(got, []string{"P1failed", "P2", "P3interrupted", "P4interrupted"}) {
		t.Fatalf("got %v, %v", got, err)
	}
	wantTally(t, resumed, Tally{Converted: 3, Kept: 1})
}

func TestResumeAfterATornIndex(t *testing.T) {
	dir := t.TempDir()
	b := newBatch(dir, func(reader.Options, string) error { return nil }, "http://a", "http://b", "http://c")
	b.Resume = true
	wantTally(t, b, Tally{Converted: 3})
	path := filepath.Join(dir, IndexFile)
	whole, _ := os.ReadFile(path)
	lines := strings.SplitAfter(string(whole), "\n")
	if err := os.WriteFile(path, []byte(lines[2]+lines[0]+lines[1][:30]), 0o666); err != nil {
		t.Fatal(err)
	}
	if got := outcomes(t, dir); !slices.Equal(got, []string{"P3", "P1"}) {
		t.Errorf("the torn index reads as %v", got)
	}
	wantTally(t, b, Tally{Converted: 1, Kept: 2})
	if mended, _ := os.ReadFile(path); string(mended) != string(whole) {
		t.Errorf("got\n%s\nwant\n%s", mended, whole)
	}
}

func TestListsAsEditorsSaveThem(t *testing.T) {
	const list = "# Ferries\n\n  시간표.html \nhttps://a.example/#top"
	crlf := strings.ReplaceAll(list, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(list)
	for _, saved := range []string{list, "\ufeff" + crlf, strings.ReplaceAll(list, "\n", "\r"), little, big} {
		if got, err := ReadList(strings.NewReader(saved)); err != nil || !slices.Equal(got, []string{"시간표.html", "https://a.example/#top"}) {
			t.Errorf("%q gave %q, %v", saved, got, err)
		}
	}
	for _, bad := range []string{"caf\xe9.html", "a\x00b\x00", strings.Repeat("a", 1<<17)} {
		if _, err := ReadList(strings.NewReader(bad)); !errors.Is(err, output.Usage) {
			t.Errorf("%.20q gave %v", bad, err)
		}
	}
}
