package output

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"testing"
)

func TestErrorsKeepTheirKindAndHintWhenWrapped(t *testing.T) {
	for _, test := range []struct {
		err          error
		kind         Kind
		exit, status int
		hint         string
	}{
		{errors.New("plain"), Failed, 1, 500, ""},
		{Usage.Errorf("bad flag").WithHint("Use %s.", "another"), Usage, 2, 400, "Use another."},
		{Partial.Errorf("one of two failed"), Partial, 3, 207, ""},
		{NotFound.Errorf("gone: %w", context.Canceled), NotFound, 1, 404, ""},
		{Forbidden.Errorf("outer: %w", Usage.Errorf("inner")), Forbidden, 1, 403, ""},
		{context.Canceled, Interrupted, 130, 499, ""},
		{context.DeadlineExceeded, Timeout, 1, 504, "Try again, or allow more time with --timeout."},
	} {
		err := fmt.Errorf("source: %w", test.err)
		kind := KindOf(err)
		if kind != test.kind || kind.ExitCode() != test.exit || kind.StatusCode() != test.status || HintOf(err) != test.hint {
			t.Errorf("%v: got %s, %d, %d, %q; want %+v", err, kind, kind.ExitCode(), kind.StatusCode(), HintOf(err), test)
		}
	}
}

func TestErrorMatchesItsKindAndItsCause(t *testing.T) {
	err := NotFound.Errorf("no page: %w", fs.ErrNotExist)
	if !errors.Is(err, NotFound) || !errors.Is(err, fs.ErrNotExist) || errors.Is(err, Usage) {
		t.Errorf("%v matches the wrong targets", err)
	}
}
