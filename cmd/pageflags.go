package cmd

import (
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"awr/browser"
	"awr/internal/base/logins"
	"awr/internal/site"
	"awr/output"
	"awr/reader"
)

// pageFlags say how pages are fetched and rendered.
type pageFlags struct {
	options reader.Options
	browser browser.RendererOptions
	cdpURLs []string
	// profile names a browser of the tab server.
	profile string
	// spareTries is how often a page goes to a browser again, once all have failed it.
	spareTries   int
	headers      []string
	scrollWaitMS int
}

func (f *pageFlags) register(command *cobra.Command, defaultMode reader.RenderMode) {
	flags, o := command.Flags(), &f.options
	flags.SortFlags = false
	flags.StringVar((*string)(&o.Render), "render", string(defaultMode), "when to use the browser: `mode` is auto, if-empty, always or never")
	flags.Var((*seconds)(&o.Timeout), "timeout", "time limit for a page, as 45s or 2m (default 30s, and more for a long PDF)")
	flags.StringArrayVarP(&f.headers, "header", "H", nil, "send `'Name: value'` to the page's own origin (repeatable)")
	flags.StringVar(&o.Session, "session", "", "use the login that 'awr login' saved for this `service`")
	flags.StringVar(&o.UserAgent, "user-agent", "", "User-Agent `text` to send")
	flags.StringVar(&o.Proxy, "proxy", "", "HTTP or SOCKS5 proxy `URL` (default: HTTPS_PROXY, HTTP_PROXY, ALL_PROXY)")
	flags.StringVar(&o.WaitFor, "wait-for", "", "render, and wait until this CSS `selector` is visible")
	flags.BoolVar(&o.Scroll.Off, "no-scroll", false, "do not scroll a rendered page")
	flags.IntVar(&o.Scroll.Max, "max-scrolls", 15, "most scrolls that wait for new content")
	flags.IntVar(&f.scrollWaitMS, "scroll-wait-ms", 800, "longest wait for new content after a scroll")
	flags.IntVar(&o.Scroll.StableRounds, "stable-rounds", 2, "scrolls that must bring nothing new before scrolling stops")
	flags.BoolVar(&f.browser.Stealth, "stealth", false, "render in the installed Chrome without its automation marks")
	flags.StringArrayVar(&f.cdpURLs, "cdp-url", nil, "render in the running browser or Playwright server at this `URL`, or with auto in your everyday Chrome (repeatable)")
	_ = command.RegisterFlagCompletionFunc("session", completeServices)
	modes := []string{string(reader.RenderAuto), string(reader.RenderIfEmpty), string(reader.RenderAlways), string(reader.RenderNever)}
	_ = command.RegisterFlagCompletionFunc("render", cobra.FixedCompletions(modes, cobra.ShellCompDirectiveNoFileComp))
}

// open returns the reader's options, and a function that ends any browser they started.
func (f *pageFlags) open(command *cobra.Command) (options reader.Options, closeBrowser func(), err error) {
	options = f.options
	if options.Scroll.Max < 0 || f.scrollWaitMS < 0 || options.Scroll.StableRounds < 1 {
		return options, nil, output.Usage.Errorf("--max-scrolls and --scroll-wait-ms cannot be negative, and --stable-rounds must be at least 1")
	}
	options.Scroll.Off = options.Scroll.Off || options.Scroll.Max == 0
	options.Scroll.Wait = max(time.Duration(f.scrollWaitMS)*time.Millisecond, time.Nanosecond)
	f.cdpURLs = slices.DeleteFunc(f.cdpURLs, func(address string) bool { return address == "" })
	options.BrowserOnly = f.browser.Stealth || len(f.cdpURLs) > 0 || f.profile != ""
	if options.Header, err = parseHeaders(f.headers); err != nil {
		return options, nil, err
	}
	if err := options.Validate(); err != nil {
		return options, nil, err
	}
	if f.browser.Session = options.Session; options.Session != "" {
		if f.profile != "" || len(f.cdpURLs) > 0 {
			return options, nil, output.Usage.Errorf("--session cannot be combined with --profile or --cdp-url, whose browsers have their own cookies")
		}
		if _, err := logins.Load(options.Session); err != nil {
			return options, nil, err
		}
	}
	if f.profile != "" {
		if f.browser.Stealth || len(f.cdpURLs) > 0 {
			return options, nil, output.Usage.Errorf("--profile cannot be combined with --stealth or --cdp-url")
		}
		options.Renderer = tabClient(command, f.profile)
		return options, func() {}, nil
	}
	f.browser.Progress = command.ErrOrStderr()
	addresses := f.cdpURLs
	if len(addresses) == 0 {
		addresses = []string{""} // A browser of awr's own.
	}
	pool := &site.Browsers{SpareTries: f.spareTries}
	for _, f.browser.CDPURL = range addresses {
		pool.Add(browser.NewRenderer(f.browser))
	}
	options.Renderer = pool
	return options, pool.Close, nil
}

// parseHeaders reads the values of --header.
func parseHeaders(lines []string) (http.Header, error) {
	header := http.Header{}
	for _, line := range lines {
		name, value, ok := strings.Cut(line, ":")
		if !ok {
			// The value is not repeated, since it may be a secret.
			return nil, output.Usage.Errorf("a --header has no colon").WithHint("Write it as --header 'Name: value'.")
		}
		header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	return header, nil
}

// seconds is a duration flag that reads a bare number as seconds.
type seconds time.Duration

func (*seconds) Type() string { return "duration" }

// String gives no unit to zero, which help would then print as a default.
func (s *seconds) String() string {
	if *s == 0 {
		return "0"
	}
	return time.Duration(*s).String()
}

func (s *seconds) Set(value string) error {
	if _, err := strconv.ParseFloat(value, 64); err == nil {
		value += "s"
	}
	duration, err := time.ParseDuration(strings.ToLower(value))
	if err != nil || duration <= 0 {
		return errors.New("use a positive time such as 45s or 2m")
	}
	*s = seconds(duration)
	return nil
}
