// Package pdffile turns a PDF into plain HTML. Package pdfium says where each character is,
// package drawn makes words of them, and package layout finds the document in those.
package pdffile

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"awr/internal/base/text"
	"awr/output"
	"awr/reader/internal/formats/ocr"
	"awr/reader/internal/formats/pdffile/drawn"
	"awr/reader/internal/formats/pdffile/layout"
	"awr/reader/internal/formats/pdffile/pdfium"
	"awr/reader/internal/formats/unpack"
)

const (
	maxPages, maxText = 20_000, 50 << 20
	// timePerPage is added to the limit for each page that has been read.
	timePerPage = 100 * time.Millisecond
	// Each further PDFium has at least so many pages to read, since it takes time to start.
	pagesPerWorker, maxWorkers = 24, 8
)

// Prepare waits until the engine is ready, which takes seconds the first time on a machine.
func Prepare(ctx context.Context) error { return pdfium.Prepare(ctx) }

// reading is a document whose pages several workers read.
type reading struct {
	job   *unpack.Job
	pages []*drawn.Page
	// recogniser is nil if there is no Tesseract.
	recogniser func() (*ocr.Engine, error)

	mu                sync.Mutex
	taken, done, size int
	// These list the pages that lost something, or whose text was recognised.
	scanned, garbled, damaged, crowded, recognised []int
}

// Unpack implements [unpack.Func].
func Unpack(ctx context.Context, job *unpack.Job) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	first, err := pdfium.Open(ctx, job.Source)
	if err != nil {
		return err
	}
	if job.Pages = first.Pages; job.Pages > maxPages {
		first.Close()
		return output.TooLarge.Errorf("the PDF has more than the limit of %d pages", maxPages).WithHint("Split it, as with 'qpdf --split-pages=2000'.")
	}
	title := fact(first, "Title")
	job.Out.Head(title, fact(first, "Author"), "")
	var bookmarks []layout.Bookmark
	for _, bookmark := range first.Bookmarks() {
		bookmarks = append(bookmarks, layout.Bookmark(bookmark))
	}
	r := &reading{job: job, pages: make([]*drawn.Page, job.Pages), recogniser: sync.OnceValues(func() (*ocr.Engine, error) { return ocr.For(ctx, job.Languages) })}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxWorkers, job.Pages/pagesPerWorker) - 1 {
		workers.Go(func() { r.work(ctx, nil, fail) })
	}
	r.work(ctx, first, fail)
	workers.Wait()
	if len(r.damaged) == job.Pages {
		fail(pdfium.ErrDamaged)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	layout.Write(job.Budget, &job.Out, r.pages, bookmarks)
	r.noteLosses()
	return job.CheckSize()
}

// placeholder matches what programs write when they are given no title or author.
var placeholder = text.Pattern(`(?i)^\(?(untitled|anonymous|unknown|unspecified|about:blank)\)?$|^microsoft \w+ - |\.(dvi|indd|qxd)$`)

func fact(document *pdfium.Document, name string) string {
	if value := strings.TrimSpace(document.Fact(name)); !placeholder().MatchString(value) {
		return value
	}
	return ""
}

// work reads pages until none is left. A page that breaks its PDFium costs only itself.
func (r *reading) work(ctx context.Context, document *pdfium.Document, fail func(error)) {
	var recognising sync.WaitGroup
	defer recognising.Wait()
	ahead := make(chan struct{}, runtime.GOMAXPROCS(0))
	for number := r.take(); number <= len(r.pages) && ctx.Err() == nil; number = r.take() {
		if document == nil {
			var err error
			if document, err = pdfium.Open(ctx, r.job.Source); err != nil {
				fail(err)
				return
			}
		}
		page := document.Read(number)
		if recognise := r.prepareToRecognise(document, page, number, fail); recognise == nil {
			r.keep(number, page, false, fail)
		} else {
			ahead <- struct{}{}
			recognising.Go(func() {
				defer func() { <-ahead }()
				r.keep(number, page, recognise(ctx), fail)
			})
		}
		if document.IsBroken() {
			document.Close()
			document = nil
		}
	}
	if document != nil {
		document.Close()
	}
}

func (r *reading) take() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.taken++
	return r.taken
}

func (r *reading) keep(number int, page *pdfium.Page, isRecognised bool, fail func(error)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if page == nil {
		r.damaged = append(r.damaged, number)
	}
	page = cmp.Or(page, &pdfium.Page{})
	switch r.pages[number-1] = &page.Page; {
	case isRecognised:
		r.recognised = append(r.recognised, number)
	case page.IsGarbled:
		r.garbled = append(r.garbled, number)
	case page.IsScanned:
		r.scanned = append(r.scanned, number)
	}
	if page.HasMoreLinks {
		r.crowded = append(r.crowded, number)
	}
	if r.done, r.size = r.done+1, r.size+page.Size; r.size > maxText {
		fail(output.TooLarge.Errorf("the text of the PDF is larger than the limit of %d MB", maxText>>20).WithHint("Split it, as with 'qpdf --split-pages=2000'."))
	}
	r.job.Allow(timePerPage)
	r.job.Progress(r.done, len(r.pages))
}

func (r *reading) noteLosses() {
	var missing, language output.Hint
	if len(r.scanned)+len(r.garbled)+len(r.recognised) > 0 {
		if engine, _ := r.recogniser(); engine == nil {
			missing = output.Hintf("%s", ocr.HowToInstall)
		} else {
			language = engine.Advice()
		}
	}
	for _, loss := range []struct {
		pages      []int
		kind, note string
		advice     output.Hint
	}{
		{r.recognised, unpack.Recognised, "The text on %s of the PDF was recognised in a picture, and may have errors.", language},
		{r.scanned, unpack.Unread, "No text on %s of the PDF: it is scanned or drawn.", missing},
		{r.garbled, unpack.Unread, "Text is missing on %s of the PDF, whose fonts do not say which characters they draw.", missing},
		{pages: r.damaged, kind: unpack.Unread, note: "The PDF is damaged: %s could not be read."},
		{pages: r.crowded, kind: unpack.Unread, note: "Some links on %s of the PDF were not read, as there are too many."},
	} {
		if slices.Sort(loss.pages); len(loss.pages) > 0 {
			r.job.Notef(loss.kind, loss.note, text.ListNumbers("page", loss.pages)).Advice = loss.advice
		}
	}
}
