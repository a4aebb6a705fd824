package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"awr/internal/base/text"
	"awr/internal/site"
	"awr/output"
	"awr/reader"
)

// heapFloor is how much garbage a batch gathers, at least, between collections. A page
// leaves little alive, so the collector would otherwise run several times for each.
const heapFloor = 48 << 20

// heapBallast is never touched, and so takes no memory. A higher GOGC would multiply a huge page's heap.
func heapBallast() []byte {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	return make([]byte, heapFloor)
}

// bulkFlags are the flags of convert for several sources.
type bulkFlags struct {
	lists         []string
	jobs, perHost int
	resume, prune bool
}

func (b *bulkFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&b.lists, "from", nil, "read sources from this `file`, one a line, or - for standard input (repeatable)")
	registerJobs(command, &b.jobs)
	flags.IntVar(&b.perHost, "per-host", 2, "most pages in progress from one host")
	flags.BoolVar(&b.resume, "resume", false, "keep the pages that an earlier run saved in --out, and convert the rest")
	flags.BoolVar(&b.prune, "prune", false, "remove from --out the pages of sources that are no longer listed")
}

// wanted reports whether the command line asks for a batch.
func (b *bulkFlags) wanted(args []string) bool { return len(args) > 1 || len(b.lists) > 0 }

func (b *bulkFlags) check(command *cobra.Command, args []string, out string) error {
	switch {
	case len(args) == 0 && len(b.lists) == 0:
		return output.Usage.Errorf("missing SOURCE")
	case slices.Contains(args, ""):
		return output.Usage.Errorf("SOURCE is empty")
	case slices.Contains(b.lists, ""):
		return output.Usage.Errorf("--from is empty")
	case out == "":
		return output.Usage.Errorf("--out is empty")
	case b.jobs < 1 || b.perHost < 1:
		return output.Usage.Errorf("--jobs and --per-host must be at least 1")
	case b.resume && !b.wanted(args):
		return output.Usage.Errorf("--resume needs several sources, or --from")
	case b.resume && out == stdio:
		return output.Usage.Errorf("--resume needs a folder, not --out -")
	case b.prune && !b.wanted(args):
		return output.Usage.Errorf("--prune needs several sources, or --from")
	case b.prune && out == stdio:
		return output.Usage.Errorf("--prune needs a folder, not --out -")
	case b.wanted(args) && command.Flags().Changed("page-id"):
		return output.Usage.Errorf("--page-id names one page, but a batch numbers its own")
	}
	return nil
}

// sources returns the arguments, and then the lines of the lists.
func (b *bulkFlags) sources(command *cobra.Command, args []string) ([]site.Source, error) {
	names := args
	for _, path := range b.lists {
		listed, err := readList(command, path)
		if err != nil {
			return nil, err
		}
		names = append(names, listed...)
	}
	if len(names) == 0 {
		return nil, output.Usage.Errorf("the list holds no sources").WithHint("Put one URL or path on each line.")
	}
	inputs := slices.Concat(names, b.lists)
	if first := slices.Index(inputs, stdio); first >= 0 && slices.Contains(inputs[first+1:], stdio) {
		return nil, output.Usage.Errorf("standard input (-) can be read only once")
	}
	sources := make([]site.Source, len(names))
	for i, name := range names {
		sources[i] = site.Source{Name: name, Stream: name == stdio}
		if address, ok := asURL(name); ok {
			sources[i].URL = address
		}
	}
	return sources, nil
}

func readList(command *cobra.Command, path string) ([]string, error) {
	if path == stdio {
		return site.ReadList(interruptible(command.Context(), command.InOrStdin()))
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, output.NotFound.Errorf("%s: no such file", path).WithHint("--from takes a file with one source a line.")
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return site.ReadList(file)
}

func (b *bulkFlags) run(command *cobra.Command, args []string, flags *convertFlags) error {
	flags.spareTries = 1 // The page that crashes a browser takes others down with it.
	options, closeBrowser, err := flags.open(command)
	if err != nil {
		return err
	}
	defer closeBrowser()
	sources, err := b.sources(command, args)
	if err != nil {
		return err
	}
	addresses := make([]string, len(sources))
	for i, source := range sources {
		addresses[i] = cmp.Or(source.URL, options.BaseURL)
	}
	if err := options.CheckOrigins(addresses...); err != nil {
		return err
	}
	defer runtime.KeepAlive(heapBallast())
	progress := output.NewProgress(command.ErrOrStderr(), "Converting", len(sources))
	job := site.Batch{
		Sources: sources, View: flags.view, Resume: b.resume, Jobs: b.jobs, PerHost: b.perHost, Progress: progress.Add,
		Prune: b.prune, Options: options,
		Convert: func(ctx context.Context, source site.Source, options reader.Options) (*reader.Page, error) {
			return convertSource(ctx, source.Name, command.InOrStdin(), options)
		},
		Report: func(record site.Record) error {
			progress.Clear()
			return printRecord(command, record, flags.json)
		},
	}
	if flags.out != stdio {
		job.Dir = flags.out
	}
	tally, err := job.Run(command.Context())
	progress.Clear()
	if tally.Kept > 0 {
		fmt.Fprintf(command.ErrOrStderr(), "Kept %d of %d pages from the earlier run.\n", tally.Kept, len(sources))
	}
	if tally.Pruned > 0 {
		fmt.Fprintf(command.ErrOrStderr(), "Removed the pages of sources that are no longer listed: %d.\n", tally.Pruned)
	} else if b.prune && tally.Failed == len(sources) {
		fmt.Fprintln(command.ErrOrStderr(), "Removed nothing, since no source converted.")
	}
	if command.Context().Err() != nil && job.Dir != "" {
		fmt.Fprintf(command.ErrOrStderr(), "Saved %d of %d pages. Run again with --resume for the rest.\n", tally.Kept+tally.Converted, len(sources))
	}
	// Every line of the JSON output is a record, so no error follows them.
	if tally != (site.Tally{}) {
		markJSONPrinted(command)
	}
	return cmp.Or(err, shortfall(job, tally))
}

func printRecord(command *cobra.Command, record site.Record, asJSON bool) (err error) {
	stdout, stderr := command.OutOrStdout(), command.ErrOrStderr()
	if !record.OK {
		fmt.Fprintf(stderr, "awr: %s: %s\n", record.PageID, strings.TrimSpace(text.Line(record.Error)+"\n"+record.Hint))
		if record.Dir != "" {
			fmt.Fprintf(stderr, "The earlier copy stays in %s.\n", record.Dir)
		}
	}
	switch {
	case asJSON:
		return printJSON(stdout, record)
	case record.Markdown != "":
		_, err = io.WriteString(stdout, record.Markdown+"\n")
	case record.OK:
		for _, note := range record.Notes {
			fmt.Fprintf(stderr, "Note: %s: %s\n", record.PageID, text.Line(note))
		}
		_, err = fmt.Fprintln(stdout, filepath.Join(record.Dir, "page.md"))
	}
	return err
}

// shortfall is the error of a batch in which sources failed.
func shortfall(job site.Batch, tally site.Tally) error {
	if tally.Failed == 0 {
		return nil
	}
	err := output.Partial.Errorf("%d of %d sources failed", tally.Failed, len(job.Sources))
	if tally.Failed == len(job.Sources) {
		err = output.Failed.Errorf("every source failed (%d of %[1]d)", tally.Failed)
	}
	if job.Dir == "" {
		return err
	}
	return err.WithHint("%s has the causes. Run again with --resume to retry them.", filepath.Join(job.Dir, site.IndexFile))
}

// registerJobs words the default, so that the help is the same on every machine.
func registerJobs(command *cobra.Command, jobs *int) {
	command.Flags().IntVarP(jobs, "jobs", "j", 0, "most pages in progress at once (default: the number of cores, at least 4)")
	*jobs = max(4, runtime.GOMAXPROCS(0))
}
