package cmd

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"awr/internal/base/text"
	"awr/research"
)

// eventLog is the file that --debug writes: one event a line, indented by depth.
type eventLog struct {
	file   *os.File
	stderr io.Writer
	used   bool
	broken bool
}

// newEventLog makes a file that only the user can read, since it holds the pages that were read.
func newEventLog(dir string, stderr io.Writer) (*eventLog, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(dir, "researcher-"+time.Now().Format("20060102-150405")+"-*.jsonl")
	if err != nil {
		return nil, err
	}
	return &eventLog{file: file, stderr: stderr}, nil
}

// add writes a whole line at once. A full disk ends the log, but not the research.
func (l *eventLog) add(event research.Event) {
	if l.broken {
		return
	}
	if !l.used {
		l.used = true
		fmt.Fprintln(l.stderr, "Logging to", text.Printable(l.file.Name()))
	}
	line := bytes.NewBufferString(strings.Repeat("  ", event.Depth))
	err := printJSON(line, event)
	if err == nil {
		_, err = line.WriteTo(l.file)
	}
	if err != nil {
		l.broken = true
		fmt.Fprintln(l.stderr, "Note: the log ends here:", text.Line(err.Error()))
	}
}

// close leaves no file for a run that never began.
func (l *eventLog) close() {
	_ = l.file.Close()
	if !l.used {
		_ = os.Remove(l.file.Name())
	}
}
