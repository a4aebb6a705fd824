package cmd

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"awr/internal/base/text"
	"awr/internal/site"
	"awr/internal/site/crawl"
	"awr/output"
)

type crawlFlags struct {
	convertFlags
	job     crawl.Crawl
	perHost int
	list    bool
}

func newCrawl() *cobra.Command {
	var f crawlFlags
	command := &cobra.Command{
		Use:   "crawl URL|FOLDER",
		Short: "Convert a whole site, or bring its folder up to date",
		Long: `Convert the pages under a start page's folder, as its links, sitemaps and llms.txt lead to
them, into OUT/P1, OUT/P2 and so on. OUT/index.jsonl records each one.

Run it again to fetch only what changed, or to go on after it was stopped. It obeys robots.txt.`,
		Example: `  awr crawl docs.example.com/guide/ --out guide
  awr crawl docs.example.com/ --out api --include '/api/*' --exclude '*.pdf' --max-pages 5000
  awr crawl docs.example.com/guide/ --list
  awr crawl ./manual --out manual-pages`,
		Args: exactArgs("URL"),
		RunE: func(command *cobra.Command, args []string) error { return f.run(command, args[0]) },
	}
	flags := command.Flags()
	flags.StringArrayVar(&f.job.Include, "include", nil, "crawl only paths that match this `pattern`, with * for any text (repeatable)")
	flags.StringArrayVar(&f.job.Exclude, "exclude", nil, "leave out paths that match this `pattern` (repeatable)")
	flags.IntVar(&f.job.Depth, "depth", -1, "follow at most `N` links from the start; -1 for any")
	flags.IntVar(&f.job.MaxPages, "max-pages", crawl.DefaultMaxPages, "stop after `N` pages; 0 for no limit")
	flags.BoolVar(&f.list, "list", false, "print the addresses of the pages, and save nothing")
	flags.BoolVar(&f.job.IgnoreRobots, "ignore-robots", false, "ignore robots.txt and noindex, on a site of your own")
	flags.BoolVar(&f.job.Prune, "prune", false, "remove the pages that are gone")
	registerJobs(command, &f.job.Jobs)
	flags.IntVar(&f.perHost, "per-host", 2, "most pages in progress from the site")
	f.register(command, "out", "`folder` to write to", "", "")
	_, _ = flags.MarkHidden("page-id"), flags.MarkHidden("base-url")
	return command
}

func (f *crawlFlags) check(command *cobra.Command) error {
	switch {
	case f.out == stdio || f.out == "":
		return output.Usage.Errorf("a crawl needs a folder for --out").WithHint("To print a site, crawl it and then use 'awr export'.")
	case f.job.Jobs < 1 || f.perHost < 1:
		return output.Usage.Errorf("--jobs and --per-host must be at least 1")
	case f.job.MaxPages < 0 || f.job.Depth < -1:
		return output.Usage.Errorf("--max-pages and --depth cannot be negative")
	case command.Flags().Changed("page-id") || command.Flags().Changed("base-url"):
		return output.Usage.Errorf("--page-id and --base-url are for one page, not for a crawl")
	}
	return nil
}

func (f *crawlFlags) run(command *cobra.Command, start string) error {
	if err := f.check(command); err != nil {
		return err
	}
	f.spareTries = 1
	options, closeBrowser, err := f.open(command)
	if err != nil {
		return err
	}
	defer closeBrowser()
	defer runtime.KeepAlive(heapBallast())
	job, stderr := f.job, command.ErrOrStderr()
	job.Start, job.View, job.Options = site.Source{Name: start}, f.view, options
	if info, err := os.Stat(start); err != nil || !info.IsDir() {
		if address, ok := asURL(start); ok {
			job.Start.URL, job.Jobs = address, min(job.Jobs, f.perHost)
		}
	}
	if !f.list {
		job.Dir = f.out
	}
	progress := output.NewProgress(stderr, "Crawling", -1)
	job.Remark = func(sentence string) {
		progress.Clear()
		fmt.Fprintln(stderr, text.Line(sentence))
	}
	job.Report = func(record site.Record) error {
		progress.Clear()
		defer progress.Add(1)
		return f.print(command, record)
	}
	tally, err := job.Run(command.Context())
	if progress.Clear(); tally.Requests > 0 {
		markJSONPrinted(command)
		fmt.Fprint(stderr, summaryOf(tally, job))
	}
	if err != nil && tally.Requests > 0 && job.Dir != "" {
		fmt.Fprintln(stderr, "The crawl was stopped. Run it again to go on.")
	}
	if err == nil && tally.Failed > 0 {
		return output.Partial.Errorf("%s failed", pagesIn(tally.Failed)).WithHint("Their earlier copies stay. Run the crawl again to retry them.")
	} else if err == nil && tally.Pages()+tally.Gone == 0 {
		return output.NotFound.Errorf("the crawl found no page to keep")
	}
	return err
}

// print gives the path of each page that is new or changed, and with --json every record.
func (f *crawlFlags) print(command *cobra.Command, record site.Record) (err error) {
	if record.Dir != "" {
		record.Dir = filepath.Join(f.out, record.Dir)
	}
	switch stdout := command.OutOrStdout(); {
	case f.list && record.OK && f.json:
		err = printJSON(stdout, map[string]string{"url": record.SourceURL, "title": record.Title})
	case f.list && record.OK:
		_, err = fmt.Fprintln(stdout, text.Line(record.SourceURL))
	case record.Change == site.Gone && !f.json:
		fmt.Fprintf(command.ErrOrStderr(), "Gone: %s %s\n", record.PageID, text.Line(record.Source))
	case record.Change == site.Gone:
		err = printJSON(stdout, record)
	case f.json || !record.OK || record.Change != site.Same:
		err = printRecord(command, record, f.json && !f.list)
	}
	return err
}

func pagesIn(count int) string {
	if count == 1 {
		return "1 page"
	}
	return fmt.Sprint(count, " pages")
}

func summaryOf(t crawl.Tally, job crawl.Crawl) string {
	counted := func(counts ...any) string {
		var parts []string
		for i := 0; i < len(counts); i += 2 {
			if counts[i] != 0 {
				parts = append(parts, fmt.Sprint(counts[i], " ", counts[i+1]))
			}
		}
		return strings.Join(parts, ", ")
	}
	summary := fmt.Sprintf("%s: %s. Converted %d, and rendered %d.\n", pagesIn(t.Pages()),
		cmp.Or(counted(t.New, "new", t.Changed, "changed", t.Same, "same", t.Gone, "gone", t.Failed, "failed"), "none"), t.Converted, t.Rendered)
	if job.Dir == "" {
		summary = pagesIn(t.Pages()) + ".\n"
	}
	if t.Resumed {
		summary = "Went on with the crawl that was stopped.\n" + summary
	}
	if left := counted(t.Duplicates, "as duplicates", t.Broken, "missing", t.Refused, "by robots.txt or noindex", t.Endless, "in endless series", t.Unsupported, "in other formats"); left != "" {
		summary += "Left out: " + left + ".\n"
	}
	if t.Waiting > 0 {
		summary += fmt.Sprintf("--max-pages %d stopped the crawl, with %d addresses left. Raise it, or pass 0 for no limit.\n", job.MaxPages, t.Waiting)
	}
	return summary
}
