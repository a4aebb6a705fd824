package act

import (
	"cmp"
	"context"

	"awr/browser/internal/events"
	"awr/browser/internal/pw"
	"awr/output"
)

// Download clicks an element, if it names one, and waits for a file. Path is where that goes.
type Download struct {
	Target
	Path string
}

// Run implements [Action].
func (d Download) Run(ctx context.Context, s *Step) error {
	_, _, err := d.Await(ctx, s)
	return err
}

// Await returns the file, and where it was saved. With no target, it does not touch the page.
func (d Download) Await(ctx context.Context, s *Step) (file *events.Download, path string, _ error) {
	wanted, err := s.Folder.Path(cmp.Or(d.Path, "download"))
	if err != nil {
		return nil, "", err
	} else if d.Path == "" {
		wanted = ""
	}
	s.Journal.AskForPath(wanted)
	defer s.Journal.AskForPath("")
	if d.isSet() {
		s.Journal.DropOffers() // They are not what this click brings.
		if err := (Click{Target: d.Target}).Run(ctx, s); err != nil {
			return nil, "", err
		}
	}
	if !pw.Poll(ctx, s.Timeout, func() bool { file = s.Journal.Claim(); return file != nil }) {
		return nil, "", output.Timeout.Errorf("no download began within %s", s.Timeout).WithHint("Read the page to see what it did instead.")
	}
	if path, err = file.Wait(ctx); err == nil && !d.isSet() { // It may have begun before its path was named.
		path, err = file.MoveTo(wanted)
	} else if err != nil && ctx.Err() != nil {
		s.Journal.Unclaim(file)
		err = output.Timeout.Errorf("the download of %s is still under way", s.Quote(file.Name)).WithHint("Use download, with no target, to wait for it.")
	}
	return file, path, err
}
