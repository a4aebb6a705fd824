package apitool

import (
	"net/url"
	"strings"
)

// Rebased moves a server's address to a chosen one. An origin alone keeps the path, and one that
// ends in "/." drops it.
func Rebased(own, chosen string) string {
	if root, dropsPath := strings.CutSuffix(chosen, "/."); dropsPath {
		return root
	}
	to, err := url.Parse(chosen)
	from, ownErr := url.Parse(own)
	if err != nil || ownErr != nil || to.Host == "" || strings.Trim(to.Path, "/") != "" {
		return chosen
	}
	to.Path, to.RawPath = from.Path, from.RawPath
	return to.String()
}

// Rebase moves the tools of the server that has most, and those with none, to baseURL, if it is set.
func (s *Source) Rebase(baseURL string) {
	if baseURL == "" {
		return
	}
	counts, main := map[string]int{}, ""
	for _, tool := range s.Tools {
		if counts[tool.origin()]++; counts[tool.origin()] > counts[main] {
			main = tool.origin()
		}
	}
	for _, tool := range s.Tools {
		if request := tool.HTTP; tool.origin() == main || request.BaseURL == "" {
			request.BaseURL, request.Path = request.at(baseURL)
		}
	}
}

// at returns the base and the path of a request at a chosen address, which may hold the start of the path.
func (h *HTTP) at(chosen string) (base, path string) {
	base = strings.TrimRight(Rebased(h.BaseURL, chosen), "/")
	to, err := url.Parse(base)
	if own, _ := url.Parse(h.BaseURL); err == nil && own != nil && own.Path == "" && strings.HasPrefix(h.Path+"/", to.Path+"/") {
		return base, strings.TrimPrefix(h.Path, to.Path)
	}
	return base, h.Path
}
