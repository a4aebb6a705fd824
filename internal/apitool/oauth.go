package apitool

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"awr/internal/base/secret"
	"awr/internal/base/text"
	"awr/output"
)

// clientToken trades a client's secret for a token, which lasts for one call and is never stored.
func (c *caller) clientToken(ctx context.Context, p placement, clientSecret string) (string, error) {
	c.mask.AddSecret(clientSecret)
	c.mask.AddSecret(base64.StdEncoding.EncodeToString([]byte(url.QueryEscape(p.ClientID) + ":" + url.QueryEscape(clientSecret))))
	if c.isDry {
		return secret.Hidden, nil
	}
	client := &http.Client{Transport: c.transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	config := clientcredentials.Config{ClientID: p.ClientID, ClientSecret: clientSecret, TokenURL: p.TokenURL, Scopes: strings.Fields(cmp.Or(p.Scopes, p.as.Scopes))}
	token, err := config.Token(context.WithValue(ctx, oauth2.HTTPClient, client))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		said := text.Clip(text.Line(c.mask.Apply(refusal.ErrorCode+" "+refusal.ErrorDescription)), 300)
		return "", output.Forbidden.Errorf("%s gave no token: %s", originOf(p.TokenURL), strings.TrimSpace(refusal.Response.Status+" "+said)).
			WithHint("Check the client's ID, its secret and its scopes.")
	} else if err != nil {
		return "", output.Network.Errorf("no token from %s: %w", originOf(p.TokenURL), err).WithHint("Check that the server runs at that address.")
	}
	return token.AccessToken, nil
}
