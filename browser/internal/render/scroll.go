package render

import (
	"context"
	"time"

	"github.com/mxschmitt/playwright-go"

	"awr/browser/internal/page"
	"awr/browser/internal/script"
	"awr/output"
	"awr/reader"
)

// restlessWait replaces the wait after a step in mid-page, on a page that never settles.
const restlessWait = 100 * time.Millisecond

// scrolling is one pass through all that a tab can scroll.
type scrolling struct {
	*page.Page
	reader.Scroll
	restless bool
	// used counts the scrolls that brought new content, and moved is set by any at all.
	used  int
	moved bool
	// changing is set while scrolling has an effect on the page.
	changing bool
}

// run scrolls until ctx ends at the latest, and returns a note if content may be missing.
func (s *scrolling) run(ctx context.Context) (note reader.Note) {
	frames := s.LoadedFrames()
	for _, frame := range frames {
		limited, cancel := s.FrameContext(ctx, frame, page.FrameTimeout)
		panes, _ := script.Call[struct {
			Count  int
			Reacts bool
		}](limited, s.In(frame), "countPanes", nil)
		cancel()
		if s.Off && panes.Count > 0 {
			return reader.NoteMoreOnScroll.Notef("The page was not scrolled. More may load on scroll.")
		}
		if !panes.Reacts && len(frames) == 1 && !s.WaitsForAll {
			break // Nothing would notice.
		}
		for pane := range panes.Count {
			// An error is a frame that went away, or a failure that the capture will report.
			if exhausted, err := s.scrollPane(ctx, frame, pane); err == nil && !exhausted {
				note = reader.NoteMoreOnScroll.Notef("More may load on scroll: stopped at the limit of %d scrolls.", s.Max).WithAdvice("Raise it with %s.", output.Setting("max-scrolls"))
			}
		}
	}
	if ctx.Err() != nil && s.changing {
		return reader.NoteMoreOnScroll.Notef("More may load on scroll: time ran out.").WithAdvice("Allow more with %s.", output.Setting("timeout"))
	}
	return note
}

// scrollPane reports whether it reached an end that stayed the end.
func (s *scrolling) scrollPane(ctx context.Context, frame playwright.Frame, pane int) (exhausted bool, err error) {
	if _, err := script.Call[bool](ctx, s.In(frame), "choosePane", pane); err != nil {
		return false, err
	}
	for stable := 0; stable < s.StableRounds; {
		if s.used >= s.Max {
			return false, nil
		}
		atEnd, err := s.step(ctx, frame)
		if err != nil {
			return false, err
		}
		seen, err := s.review(ctx, frame)
		switch {
		case err != nil:
			return false, err
		case seen.GrewMuch || atEnd && seen.Grew:
			s.used, stable = s.used+1, 0
		case atEnd && !seen.Rewound:
			stable++
		}
	}
	return true, nil
}

// step scrolls one screen, and waits if the page may be loading something in answer.
func (s *scrolling) step(ctx context.Context, frame playwright.Frame) (atEnd bool, err error) {
	limited, cancel := s.FrameContext(ctx, frame, page.FrameTimeout)
	defer cancel()
	before, _ := s.Traffic.Sample()
	step, err := script.Call[struct{ AtEnd, Waiting, IsIdle bool }](limited, s.In(frame), "step", nil)
	if err != nil {
		return false, err
	}
	s.moved = true
	switch events, loading := s.Traffic.Sample(); {
	case !loading && (!step.AtEnd && !step.Waiting || step.IsIdle && events == before && len(s.Frames()) == 1):
	case s.restless && !step.AtEnd:
		_, err = s.Settle(ctx, min(s.Wait, restlessWait))
	default:
		_, err = s.Settle(ctx, s.Wait)
		if _, loading := s.Traffic.Sample(); err == nil && loading && step.AtEnd && !s.restless {
			// An end is not stable while a slow server may yet extend it.
			var settled bool
			settled, err = s.Settle(ctx, page.SettleLimit)
			s.restless = !settled
		}
	}
	return step.AtEnd, err
}

type review struct{ Rewound, Grew, GrewMuch, Changing bool }

func (s *scrolling) review(ctx context.Context, frame playwright.Frame) (review, error) {
	var total review
	for {
		seen, err := script.Call[review](ctx, s.In(frame), "review", nil)
		if err != nil {
			return total, err
		}
		s.changing = seen.Changing
		total = review{total.Rewound || seen.Rewound, total.Grew || seen.Grew, total.GrewMuch || seen.GrewMuch, seen.Changing}
		if !seen.Rewound {
			return total, nil
		}
		if _, err := s.Settle(ctx, s.Wait); err != nil {
			return total, err
		}
	}
}
