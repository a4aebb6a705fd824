package reader

import (
	"context"
	"sync"
	"time"

	"awr/reader/internal/budget"
	"awr/reader/internal/formats"
	"awr/reader/internal/formats/ocr"
	"awr/reader/internal/formats/unpack"
)

// unpack turns a document into HTML. Unless the caller has set a time limit, that grows with each page.
func (c *conversion) unpack(ctx context.Context, decoded *formats.Document) (*unpack.Job, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(time.Until(c.deadline), func() { cancel(context.DeadlineExceeded) })
	defer timer.Stop()
	var mu sync.Mutex
	job := &unpack.Job{Source: decoded.Body, Languages: c.OCRLanguages, Progress: c.OnProgress, Allow: func(more time.Duration) {
		mu.Lock()
		defer mu.Unlock()
		if !c.hasOwnTimeout && timer.Stop() {
			c.deadline, c.Timeout = c.deadline.Add(more), c.Timeout+more
			timer.Reset(time.Until(c.deadline))
		}
	}}
	if job.Progress == nil {
		job.Progress = func(int, int) {}
	}
	err := budget.Run(ctx, len(job.Source), func(b *budget.Budget) error {
		job.Budget = b
		return decoded.Format.Unpack(ctx, job)
	})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return job, err
}

// OCRSetup returns where Tesseract is and the languages that it has, or "" if it is not installed.
func OCRSetup(ctx context.Context) (path string, languages []string) {
	if engine := ocr.Find(ctx); engine != nil {
		return engine.Path, engine.Languages
	}
	return "", nil
}
