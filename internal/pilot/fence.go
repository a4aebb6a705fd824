package pilot

import (
	"context"
	"errors"
	"slices"
	"time"

	"awr/browser"
	"awr/internal/base/guard"
	"awr/internal/base/weburl"
	"awr/output"
)

const lookupLimit = 5 * time.Second

// Fence says where an agent may go.
type Fence struct {
	// Sites are addresses, as a person types them. Each admits its whole site, and its own
	// origin even if that is private.
	Sites []string `json:"sites,omitempty"`
	// AnySite admits the whole public web, and AllowPrivate loopback and private addresses.
	AnySite      bool `json:"anySite,omitempty"`
	AllowPrivate bool `json:"allowPrivate,omitempty"`
}

// Origins returns the sites in their canonical form, and fails for one that is no web address.
func (f Fence) Origins() (origins []string, err error) {
	for _, typed := range f.Sites {
		if address, ok := weburl.FromTyped(typed); ok && weburl.IsWeb(address) {
			origins = append(origins, weburl.Origin(address))
		} else {
			err = output.Usage.Errorf("%q is not an http or https address", typed)
		}
	}
	return origins, err
}

// rule says which private addresses are within the fence.
func (f Fence) rule() guard.Rule {
	origins, _ := f.Origins()
	return guard.Named(origins...).Unless(f.AllowPrivate)
}

// gate returns the check for [browser.Tab.Confine]. onRefusal, unless it is nil, is told of each page on another site.
func (f Fence) gate(onRefusal func(address string)) func(address string, isPage bool) error {
	origins, _ := f.Origins() // What is no address admits nothing.
	addresses := guard.NewAddresses(f.rule())
	return func(address string, isPage bool) error {
		if !weburl.IsWeb(address) {
			return nil // The browser refuses these itself.
		}
		if isPage && !f.AnySite && !slices.ContainsFunc(origins, func(origin string) bool { return weburl.Site(origin) == weburl.Site(address) }) {
			if onRefusal != nil {
				onRefusal(address)
			}
			return output.Forbidden.Errorf("%s is not the site of this task", weburl.Host(address)).WithHint("Only the user can allow it.")
		}
		ctx, cancel := context.WithTimeout(context.Background(), lookupLimit)
		defer cancel()
		return addresses.Check(ctx, address)
	}
}

// doAcrossSites is [job.do] with a question for each site that the fence keeps the move from.
func (j *job) doAcrossSites(ctx context.Context, m Move) (*browser.Result, error) {
	page, isTab := j.Page.(*TabPage)
	if !isTab || j.AllowSite == nil {
		return j.do(ctx, m)
	}
	for {
		page.refused.Store(nil)
		done, err := j.do(ctx, m)
		address := page.refused.Load()
		if _, hasEnded := errors.AsType[*ending](err); address == nil || hasEnded || ctx.Err() != nil {
			return done, err
		}
		origin := weburl.Origin(*address)
		if agreed, askErr := j.AllowSite(ctx, origin); askErr != nil {
			return nil, askErr
		} else if !agreed {
			return nil, output.Forbidden.Errorf("the user did not allow %s", origin).WithHint("Stay on this site.")
		}
		if err := page.admit(ctx, origin); err != nil {
			return nil, err
		} else if done != nil && j.wrote { // To take it again would send it again.
			done.Changes += "\nThe user has now allowed " + origin + ". The page was going to " + *address + "."
			return done, nil
		}
	}
}
