package crawl

import (
	"errors"
	"net/http"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"awr/internal/base/logins"
	"awr/internal/base/text"
	"awr/internal/base/weburl"
	"awr/internal/site/robots"
	"awr/output"
	"awr/reader"
)

// Why an address is not requested.
var (
	errOutside = errors.New("it is outside the crawl")
	errRobots  = errors.New("robots.txt disallows it")
	errEndless = errors.New("its path has no end")
)

// Place is the part of a site that is crawled. Folder is "" until the start page has been read.
type Place struct{ Origin, Folder string }

// scope says which addresses belong to a crawl.
type scope struct {
	Place
	include, exclude []*regexp.Regexp
	// widens is set if an included pattern starts at the root, and so replaces the folder.
	widens bool
	robots robots.Rules
}

// aim checks the start, and sets up what follows from it.
func (r *run) aim() error {
	r.scope = scope{include: patternsOf(r.Include), exclude: patternsOf(r.Exclude)}
	r.scope.widens = r.Start.URL != "" && len(r.Include) > 0 && !slices.ContainsFunc(r.Include, func(p string) bool { return !strings.HasPrefix(p, "/") })
	if r.Start.URL == "" {
		if info, err := os.Stat(r.Start.Name); err != nil || !info.IsDir() {
			return output.NotFound.Errorf("%s is neither a web address nor a folder", r.Start.Name).WithHint("Start an address with https://. For one file, use '%s'.", output.Command("convert"))
		} else if output.SameFile(r.Start.Name, r.Dir) {
			return output.Usage.Errorf("the pages would be saved among their sources").WithHint("Choose another folder with %s.", output.Setting("out"))
		}
		return nil
	}
	address, ok := weburl.Normalize(r.Start.URL)
	if !ok || !weburl.IsWeb(address) {
		return output.Usage.Errorf("not a valid http or https address")
	}
	var user *url.Userinfo
	if r.Start.URL, user = weburl.SplitCredentials(address); user != nil {
		password, _ := user.Password()
		signed := http.Request{Header: http.Header{}}
		for name, values := range r.Options.Header {
			signed.Header[name] = values
		}
		signed.SetBasicAuth(user.Username(), password)
		r.Options.Header = signed.Header
	}
	r.scope.Origin = weburl.Origin(r.Start.URL)
	return nil
}

// patternsOf takes * for any text. A pattern with none may be anywhere, or with a leading slash at the start.
func patternsOf(globs []string) (patterns []*regexp.Regexp) {
	for _, glob := range globs {
		if weburl.IsWeb(glob) {
			glob = strings.TrimPrefix(glob, weburl.Origin(glob))
		}
		pattern := strings.ReplaceAll(regexp.QuoteMeta(glob), `\*`, ".*")
		if strings.HasPrefix(glob, "/") {
			pattern = "^" + pattern
		}
		if strings.Contains(glob, "*") {
			pattern += "$"
		}
		patterns = append(patterns, regexp.MustCompile(strings.ToValidUTF8(pattern, ".")))
	}
	return patterns
}

// placeOf takes the folder of the start page. One such as /guide is a folder itself, if it links to pages in that.
func placeOf(start string, links []reader.Link) Place {
	address, _, _ := strings.Cut(start, "?")
	origin := weburl.Origin(address)
	if slices.ContainsFunc(links, func(link reader.Link) bool { return strings.HasPrefix(link.URL, address+"/") }) {
		address += "/"
	}
	return Place{origin, address[len(origin) : strings.LastIndexByte(address, '/')+1]}
}

var (
	tracking = text.Pattern(`(?i)^(utm_\w+|gclid|gbraid|wbraid|dclid|fbclid|msclkid|yclid|twclid|igshid|mc_[ce]id|_ga|_gl|_hs\w+|mkt_tok|ref_src|phpsessid|jsessionid)(=|$)`)
	// unread are the endings of files that hold no text for awr.
	unread = text.Pattern(`(?i)\.(png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|css|woff2?|ttf|otf|eot|mp[34]|wav|ogg|webm|mov|avi|zip|[tx]?gz|tar|xz|bz2|7z|rar|dmg|exe|msi|apk|deb|rpm|iso|whl|jar|wasm)$`)
)

// clean returns the one spelling of an address: without its fragment and tracking parameters.
func clean(address string) string {
	address, _ = weburl.SplitCredentials(weburl.WithoutFragment(address))
	address, query, _ := strings.Cut(address, "?")
	kept := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool { return pair == "" || tracking().MatchString(pair) })
	return strings.TrimSuffix(address+"?"+strings.Join(kept, "&"), "?")
}

// refusal says why an address is not to be requested, or is nil.
func (s *scope) refusal(address string) error {
	const longest, deepest, mostRepeats = 2000, 20, 3
	target, isOwn := strings.CutPrefix(address, s.Origin)
	file, _, _ := strings.Cut(target, "?")
	if !isOwn || !strings.HasPrefix(target, "/") || !strings.HasPrefix(file+"/", s.Folder) && !s.widens || unread().MatchString(file) || !s.isChosen(target) {
		return errOutside
	}
	if s.Origin == localOrigin {
		return nil
	}
	if signsOut(address) {
		return errOutside
	}
	segments, counts := strings.Split(file, "/"), map[string]int{}
	for _, segment := range segments {
		if counts[segment]++; counts[segment] > mostRepeats || len(segments) > deepest || len(address) > longest {
			return errEndless
		}
	}
	if !s.robots.Allows(address) {
		return errRobots
	}
	return nil
}

func (s *scope) isChosen(target string) bool {
	if len(s.include)+len(s.exclude) == 0 {
		return true
	}
	readable, err := url.PathUnescape(target)
	if s.Origin == localOrigin {
		folder, _ := url.PathUnescape(s.Folder)
		readable = "/" + strings.TrimPrefix(readable, folder)
	}
	matches := func(pattern *regexp.Regexp) bool {
		return pattern.MatchString(readable) || (err != nil || s.Origin != localOrigin) && pattern.MatchString(target)
	}
	return (len(s.include) == 0 || slices.ContainsFunc(s.include, matches)) && !slices.ContainsFunc(s.exclude, matches)
}

// signsOut spares a manual's page about signing out, which is a file that can end no session.
func signsOut(address string) bool {
	return logins.IsSignOutAddress(address) && !slices.Contains([]string{".md", ".txt", ".pdf"}, path.Ext(address))
}
