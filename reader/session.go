package reader

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"awr/internal/base/logins"
	"awr/reader/internal/fetch"
	"awr/reader/internal/formats"
	"awr/reader/internal/region"
)

// fromWebSignedIn is fromWeb with a saved login.
func (c *conversion) fromWebSignedIn(ctx context.Context, address string) (page *Page, err error) {
	if err := c.loadLogin(); err != nil {
		return nil, err
	}
	if page, err = c.fromWeb(ctx, address); err != nil {
		return nil, err
	}
	seen := sightOf(page)
	if c.BaseURL != "" { // The page's own address is not known.
		seen.URL = address
	}
	if err := c.checkLogin(address, seen); err != nil {
		return nil, err
	}
	return page, nil
}

func (c *conversion) loadLogin() (err error) {
	if c.Session != "" {
		c.login, err = logins.Load(c.Session)
	}
	return err
}

func (c *conversion) checkLogin(requested string, seen logins.Sight) error {
	if c.login == nil {
		return nil
	}
	return c.login.Check(c.Session, requested, seen)
}

// get makes a plain request. With a login, it saves the cookies that a signed-in visitor was
// given before any browser starts, since the old ones may work only once.
func (c *conversion) get(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	if c.login == nil {
		return c.getAnonymously(ctx, request)
	}
	jar := logins.NewJar(c.login)
	request.Jar = jar
	response, err := fetch.Get(ctx, request)
	if err != nil || !c.login.Covers(response.URL) {
		return response, err
	}
	// The browser takes this site's cookies from the login, with their attributes.
	response.Cookies = nil
	response.Header.Del("Set-Cookie")
	if !jar.HasNews() {
		return response, nil
	}
	s := source{body: response.Body, contentType: response.Header.Get("Content-Type"), name: pathOf(response.URL), url: response.URL}
	if seen := c.sightOfResponse(ctx, s, response); seen.IsAnonymous() || seen.IsRefusal() || logins.IsSignInAddress(seen.URL) {
		return response, nil
	}
	if err := jar.Save(c.Session); err != nil {
		return nil, err
	}
	c.login, err = logins.Load(c.Session)
	return response, err
}

// getAnonymously keeps cookies from one request to the next, as a browser does over a refresh.
func (c *conversion) getAnonymously(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	if c.jar == nil {
		c.jar = fetch.NewJar()
	}
	request.Jar = c.jar
	response, err := fetch.Get(ctx, request)
	if err == nil {
		c.cookies = append(c.cookies, response.Cookies...)
		response.Cookies = c.cookies
	}
	return response, err
}

func (c *conversion) sightOfResponse(ctx context.Context, s source, response *fetch.Response) (seen logins.Sight) {
	if c.login == nil {
		return seen
	}
	if decoded, err := c.decode(s); err == nil && decoded.Format == formats.HTML {
		if d, err := c.build(ctx, s, decoded); err == nil {
			seen = sightOf(d.Page)
		}
	}
	seen.URL, seen.Status = response.URL, response.Status
	return seen
}

// sightOf tells what a page shows of signing in.
func sightOf(page *Page) logins.Sight {
	seen := logins.Sight{URL: page.SourceURL, Heading: page.Title}
	if at := slices.IndexFunc(page.Regions, func(r Region) bool { return r.Name == region.Main.String() }); at >= 0 {
		var prose strings.Builder
		writeContent(&prose, &pageMarker{}, page.Regions[at].Blocks, page.Regions[at].Sections)
		seen.Text = prose.String()
	}
	for _, link := range page.Links {
		seen.Controls = append(seen.Controls, logins.Control{Text: link.Text, URL: link.URL})
	}
	for _, element := range page.Elements {
		switch kind := cmp.Or(element.InputType, "text"); {
		case element.Type == "button":
			seen.Controls = append(seen.Controls, logins.Control{Text: element.Text})
		case element.Type == "input" && logins.IsLineType(kind):
			seen.Inputs = append(seen.Inputs, logins.Input{Type: kind, Names: element.Name + " " + element.Text})
		}
	}
	return seen
}
