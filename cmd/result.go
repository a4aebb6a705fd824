package cmd

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"awr/internal/base/text"
	"awr/output"
	"awr/reader"
)

// stdio stands for standard input as a source, and for standard output as a folder.
const stdio = "-"

// convertFlags are the flags that convert and open share.
type convertFlags struct {
	pageFlags
	view reader.View
	out  string
	json bool
}

// register adds the flags, with the command's own defaults and help for --out and --page-id.
func (f *convertFlags) register(command *cobra.Command, out, outHelp, pageID, pageIDHelp string) {
	flags := command.Flags()
	flags.StringVarP(&f.out, "out", "o", out, outHelp)
	flags.StringVar(&f.options.PageID, "page-id", pageID, pageIDHelp)
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
	flags.StringVar(&f.options.BaseURL, "base-url", "", "`URL` that the source's links resolve against")
	flags.StringVar(&f.options.Charset, "charset", "", "read the source in this `charset`, such as euc-kr")
	flags.StringVar(&f.options.OCRLanguages, "ocr-lang", "", "the `languages` of scans and pictures, as kor+eng (default eng)")
	flags.BoolVar(&f.options.Screenshot, "screenshot", false, "render, and also write screenshot.png")
	flags.StringVar(&f.profile, "profile", "", "render in the warm browser of 'awr tab' with this profile `name`")
	registerBrowserConfig(flags)
	registerView(command, &f.view)
	registerPages(command, &f.view)
	registerLinks(command, &f.view.Links, reader.LinksAsIDs)
	f.pageFlags.register(command, reader.RenderAuto)
	_ = command.MarkFlagDirname("out")
}

func (f *convertFlags) open(command *cobra.Command) (reader.Options, func(), error) {
	if f.out == stdio && f.options.Screenshot {
		return reader.Options{}, nil, output.Usage.Errorf("--screenshot needs a folder to write to, not --out -")
	}
	if err := f.view.Validate(); err != nil {
		return reader.Options{}, nil, err
	}
	return f.pageFlags.open(command)
}

// showProgress draws a bar while a long document is read, and returns what clears it.
func showProgress(command *cobra.Command, options *reader.Options) (clearBar func()) {
	const leastPages = 2
	bar := &output.Progress{}
	options.OnProgress = func(done, total int) {
		if done == 1 && total >= leastPages {
			bar = output.NewProgress(command.ErrOrStderr(), "Reading pages", total)
		}
		bar.Add(1)
	}
	return func() { bar.Clear() }
}

// checkOut refuses a folder in which saving would replace the source.
func checkOut(source, dir string) error {
	if dir == stdio {
		return nil
	}
	if source == stdio {
		source = "/dev/stdin"
	}
	if output.SameFile(reader.FolderOf(source), dir) {
		return output.Usage.Errorf("the page would replace its source %s", source).WithHint("Choose another folder with --out.")
	}
	return nil
}

// summary is a converted page as --json shows it.
type summary struct {
	PageID     string   `json:"pageId"`
	Title      string   `json:"title"`
	SourceURL  string   `json:"sourceUrl"`
	Dir        string   `json:"dir,omitempty"`
	Links      int      `json:"links"`
	Elements   int      `json:"elements"`
	Notes      []string `json:"notes"`
	Markdown   string   `json:"markdown,omitempty"`
	NextOffset int      `json:"nextOffset,omitempty"`
}

func summarize(page *reader.Page, dir string) summary {
	return summary{
		PageID: page.ID, Title: page.Title, SourceURL: page.SourceURL, Dir: dir,
		Links: len(page.Links), Elements: len(page.Elements), Notes: page.Notes.Say(output.Shell),
	}
}

// deliver saves a page to dir, or prints it if dir is "-".
func (f *convertFlags) deliver(command *cobra.Command, page *reader.Page, dir string) error {
	if err := command.Context().Err(); err != nil {
		return err
	}
	if dir == stdio {
		return printPage(command, page, f.view, f.json)
	}
	if err := page.SaveView(dir, f.view); err != nil {
		return err
	}
	return f.announce(command, page, dir)
}

func printPage(command *cobra.Command, page *reader.Page, view reader.View, asJSON bool) error {
	shown, err := page.Show(view)
	if err != nil {
		return err
	}
	if asJSON {
		result := summarize(page, "")
		result.Markdown, result.Notes, result.NextOffset = shown.Text, shown.Notes, shown.NextOffset
		return printJSON(command.OutOrStdout(), result)
	}
	_, err = io.WriteString(command.OutOrStdout(), shown.Text)
	return err
}

// announce says where a page was saved.
func (f *convertFlags) announce(command *cobra.Command, page *reader.Page, dir string) error {
	if f.json {
		return printJSON(command.OutOrStdout(), summarize(page, dir))
	}
	for _, note := range page.Notes {
		fmt.Fprintln(command.ErrOrStderr(), "Note:", text.Line(note.String()))
	}
	_, err := fmt.Fprintln(command.OutOrStdout(), filepath.Join(dir, "page.md"))
	return err
}
