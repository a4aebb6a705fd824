package crawl

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"awr/internal/base/web"
	"awr/internal/base/weburl"
	"awr/internal/site"
	"awr/output"
	"awr/reader"
)

// longestPause is the longest Retry-After that is waited out.
const longestPause = 2 * time.Minute

// outcome is what came of a job, before it is judged.
type outcome struct {
	job
	// earlier is the job's record, if it has one.
	earlier site.Record
	// isRemoved is set if the user has removed its folder.
	isRemoved bool
	page      *reader.Page
	err       error
}

// Why a page was not converted.
type (
	redirected struct{ to string }
	sameBytes  struct{ as site.Record }
	refused    struct {
		error
		address string
	}
)

func (e redirected) Error() string { return "it leads to " + e.to }
func (e sameBytes) Error() string  { return "it is the same as " + e.as.PageID }
func (e refused) Error() string {
	return "it leads to " + e.address + ", and " + strings.Replace(e.error.Error(), "it ", "that ", 1)
}
func (e refused) Unwrap() error { return e.error }

// errPaused stops a crawl, which can go on later.
var errPaused = errors.New("the server asks for a long pause")

func (r *run) visit(ctx context.Context, j job) (o outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			o.err = output.Failed.Errorf("%s: internal error: %v", j.key, cause).WithHint("This is a bug in awr. Convert this address alone to see where.")
		}
	}()
	r.mu.Lock()
	o.job, o.earlier = j, r.store.recordOf(j.key)
	r.mu.Unlock()
	if _, err := os.Stat(filepath.Join(r.Dir, o.earlier.PageID)); r.Dir != "" && o.earlier.Dir != "" && err != nil {
		o.earlier.Dir, o.isRemoved = "", true
	}
	options := r.optionsFor(j.key)
	if options.Triage = r.triage; j.isRedo || o.earlier.Seen.FromBrowser {
		options.Triage = unsparing{r.triage}
	} else if r.isCurrent(o.earlier) {
		options.Known = o.earlier.Seen.Version
	}
	if r.scope.Origin == localOrigin {
		o.page, o.err = convertLocal(ctx, j.key, options)
		return o
	}
	options.OnFetched = func(version reader.Version) error { return r.screen(o, version) }
	options.Admit = func(address string) error { return r.admit(ctx, j, address) }
	for tries := 0; ; tries++ {
		var pause time.Duration
		options.OnBusy = func(header http.Header) { pause = web.RetryDelay(header, tries) }
		if o.err = r.pace.wait(ctx); o.err == nil {
			o.page, o.err = reader.ConvertURL(ctx, j.key, options)
		}
		if pause > longestPause {
			o.err = output.HTTPStatus.Errorf("%w: %s", errPaused, pause.Round(time.Second)).WithHint("Run the crawl again after that. It goes on where it stopped.")
		}
		if why, ok := errors.AsType[refused](o.err); ok {
			o.err = output.Failed.Errorf("%s: %w", j.key, why).WithHint("If that is a sign-in, use %s. If the page is no more, remove its folder.", output.Setting("session"))
		}
		if o.err == nil || pause == 0 || pause > longestPause || tries == web.MaxRetries {
			return o
		}
		r.pace.pause(pause)
	}
}

func (s *store) recordOf(key string) site.Record {
	record, _ := s.find("key", key)
	return record
}

// optionsFor sends credentials only to the origin that the user named.
func (r *run) optionsFor(address string) reader.Options {
	options := r.Options
	if weburl.Origin(address) != weburl.Origin(r.Start.URL) {
		options.Header = options.Header.Clone()
		for name, values := range options.Header {
			for _, value := range values {
				if reader.IsCredential(name, value) {
					delete(options.Header, name)
				}
			}
		}
	}
	return options
}

// isCurrent reports whether a saved page is whole, and as this crawl would save it.
func (r *run) isCurrent(record site.Record) bool {
	if record.Dir == "" || record.Settings != r.settings || record.Change == site.Gone {
		return false
	}
	folder, err := reader.ReadFolder(filepath.Join(r.Dir, record.PageID))
	return err == nil && folder.IsWhole() && folder.SourceURL == record.SourceURL && folder.Shows(r.View) && (!r.Options.Screenshot || folder.HasScreenshot())
}

// admit holds each hop of a redirect to the scope. The start may lead anywhere but to a sign-out.
func (r *run) admit(ctx context.Context, j job, address string) error {
	canonical, _ := weburl.Normalize(address)
	if address = clean(canonical); address == j.key {
		return nil
	}
	if err := r.scope.refusal(address); err != nil && (!j.isStart || signsOut(address)) {
		if r.Options.Session != "" && !signsOut(address) && !errors.Is(err, errRobots) {
			return nil // Only the page there can tell that the login has expired.
		}
		return refused{err, strings.Split(address, "?")[0]}
	}
	return r.pace.wait(ctx)
}

// screen spares the conversion of a new address whose page is known under another.
func (r *run) screen(o outcome, version reader.Version) error {
	if o.earlier.Dir != "" || r.Options.Session != "" {
		return nil
	}
	if to := clean(version.URL); to != o.key && !o.isTarget {
		return redirected{to}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	// In another folder, the same bytes link to other pages.
	if owner, found := r.store.find("sum", version.Sum); found && !o.isStart && r.store.isDone(owner.Key) && placeOf(owner.Key, nil) == placeOf(o.key, nil) {
		return sameBytes{owner}
	}
	return nil
}

// unsparing is a triage that learns, but skips nothing.
type unsparing struct{ reader.Triage }

func (unsparing) Skip(reader.Traits) string { return "" }

// pace keeps the requests of all jobs apart by the site's delay, and holds them while it is busy.
type pace struct {
	mu    sync.Mutex
	delay time.Duration
	next  time.Time
}

func (p *pace) setDelay(delay time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.delay, p.next = delay, time.Now().Add(delay)
}

func (p *pace) pause(length time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if end := time.Now().Add(length); end.After(p.next) {
		p.next = end
	}
}

func (p *pace) wait(ctx context.Context) error {
	for {
		p.mu.Lock()
		left := time.Until(p.next)
		if left <= 0 {
			p.next = time.Now().Add(p.delay)
		}
		p.mu.Unlock()
		if left <= 0 {
			return ctx.Err()
		}
		if err := web.Sleep(ctx, left); err != nil {
			return err
		}
	}
}
