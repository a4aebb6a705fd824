package cmd

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"awr/internal/base/weburl"
	"awr/reader"
)

func newConvert() *cobra.Command {
	var (
		flags convertFlags
		bulk  bulkFlags
	)
	command := &cobra.Command{
		Use:   "convert SOURCE...",
		Short: "Turn a page into markdown whose links and controls are IDs",
		Long: `Convert a URL, a file or standard input (-) to page.md, page.json, links.json and
elements.json, and print the path of page.md.

Several sources, or --from, make a batch: its pages go to OUT/P1, OUT/P2 and so on, and
OUT/index.jsonl records each outcome. In later runs a source keeps its ID, and one that
fails keeps its last good copy. awr replaces only files that it wrote.`,
		Example: `  awr convert example.com/news --out news
  awr convert saved.html --base-url https://example.com/ --out -
  curl -s https://example.com | awr convert - --out -
  awr convert https://app.example --wait-for '#results' --screenshot
  awr convert --from urls.txt --out corpus --jobs 8 --resume`,
		RunE: func(command *cobra.Command, args []string) error {
			if err := bulk.check(command, args, flags.out); err != nil {
				return err
			}
			if bulk.wanted(args) {
				return bulk.run(command, args, &flags)
			}
			options, closeBrowser, err := flags.open(command)
			if err != nil {
				return err
			}
			defer closeBrowser()
			if err := checkOut(args[0], flags.out); err != nil {
				return err
			}
			clearProgress := showProgress(command, &options)
			page, err := convertSource(command.Context(), args[0], command.InOrStdin(), options)
			if clearProgress(); err != nil {
				return err
			}
			return flags.deliver(command, page, flags.out)
		},
	}
	flags.register(command, "out", "`folder` to write to, or - to print page.md and write nothing", "P1", "`ID` of the page")
	bulk.register(command)
	return command
}

func convertSource(ctx context.Context, source string, stdin io.Reader, options reader.Options) (*reader.Page, error) {
	if source == stdio {
		return reader.ConvertReader(ctx, interruptible(ctx, stdin), options)
	}
	if address, ok := asURL(source); ok {
		return reader.ConvertURL(ctx, address, options)
	}
	return reader.ConvertFile(ctx, source, options)
}

// interruptible lets Ctrl-C end a read from a terminal or a stalled pipe.
func interruptible(ctx context.Context, stream io.Reader) io.Reader {
	out, in := io.Pipe()
	context.AfterFunc(ctx, func() { in.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(in, stream)
		in.CloseWithError(err)
	}()
	return out
}

// otherExtensions, with those of awr's formats, tell a mistyped file name from a host name.
var otherExtensions = []string{".xml", ".gz", ".doc", ".xls", ".ppt", ".png", ".jpg"}

// asURL reads a source as an address, unless it names a file.
func asURL(source string) (string, bool) {
	trimmed := strings.TrimSpace(source)
	if weburl.HasScheme(trimmed) {
		return trimmed, !strings.HasPrefix(strings.ToLower(trimmed), "file:")
	}
	if info, err := os.Stat(source); err == nil && !info.IsDir() {
		return "", false
	}
	address, ok := weburl.FromTyped(trimmed)
	return address, ok && !reader.IsFileName(weburl.Host(address)) && !slices.Contains(otherExtensions, filepath.Ext(weburl.Host(address)))
}
