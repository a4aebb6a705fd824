package output

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// Progress is a bar that counts finished pieces of work. It is drawn only on a terminal.
type Progress struct {
	bar *progressbar.ProgressBar
}

// NewProgress starts a bar on out.
func NewProgress(out io.Writer, label string, total int) *Progress {
	if file, ok := out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return &Progress{}
	}
	return &Progress{progressbar.NewOptions(total,
		progressbar.OptionSetWriter(out),
		progressbar.OptionSetDescription(label),
		progressbar.OptionSetWidth(20),
		progressbar.OptionShowCount(),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)}
}

// Add counts finished pieces.
func (p *Progress) Add(count int) {
	if p.bar != nil {
		_ = p.bar.Add(count)
	}
}

// Clear takes the bar off its line, so that text may be printed. A later Add draws it again.
func (p *Progress) Clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
