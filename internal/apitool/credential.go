package apitool

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"awr/internal/base/guard"
	"awr/internal/base/logins"
	"awr/internal/base/secret"
	"awr/internal/base/web"
	"awr/internal/base/weburl"
	"awr/output"
)

// shortestMaskedCookie leaves settings such as "en" or "true" in replies.
const shortestMaskedCookie = 8

// String says where the secret is found.
func (c Credential) String() string {
	switch {
	case c.ClientID != "":
		return "the client " + c.ClientID + " at " + c.TokenURL + " with " + c.ref().String()
	case c.StorageKey != "":
		return "the key " + c.StorageKey + " of the login " + c.Session
	case c.Session != "":
		return "the cookies of the login " + c.Session
	}
	return c.ref().String()
}

func (c Credential) ref() secret.Ref {
	return secret.Ref{Name: c.Secret, Service: c.KeychainService, Account: c.KeychainAccount}
}

// Lookup returns the secret of a credential that is no login, if it is bound to the origin that
// gets it. For a client's, that is the token's.
func (c Credential) Lookup(ctx context.Context, origin string) (secret.Secret, error) {
	if c.ClientID != "" {
		origin = originOf(c.TokenURL)
	}
	found, err := secret.Lookup(ctx, c.ref())
	if err == nil && !found.Allows(origin) {
		return secret.Secret{}, output.Forbidden.Errorf("the credential (%s) is bound to %s, not to %s", c, found.Origin(), origin).
			WithHint("Use one that is bound to %s.", origin)
	}
	return found, err
}

// caller sends requests to one origin, with that origin's credential, and to no other.
type caller struct {
	address, origin string
	// header and query are added to each request, and the jar's cookies.
	header  http.Header
	query   []string
	jar     *logins.Jar
	session string

	// credential is the last that was taken up.
	credential *Credential
	// isDry is set if nothing may be sent.
	isDry     bool
	mask      secret.Mask
	transport http.RoundTripper
	// refused notes a 401, which the MCP SDK reports only in words.
	refused atomic.Bool
}

func newCaller(address string, rule guard.Rule) *caller {
	// With no connection used twice, the transport never sends a request twice.
	transport := guard.NewAddresses(rule).Transport(&http.Transport{DisableKeepAlives: true, ForceAttemptHTTP2: true}, nil)
	return &caller{address: address, origin: originOf(address), header: http.Header{}, transport: transport}
}

func originOf(address string) string {
	address, _ = weburl.Normalize(address)
	address, _ = weburl.SplitCredentials(address)
	return weburl.Origin(address)
}

func (c *caller) client() *http.Client {
	const mostRedirects = 10
	client := &http.Client{Transport: c, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) > mostRedirects || originOf(next.URL.String()) != c.origin {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	if c.jar != nil {
		client.Transport = web.WithCookies(c.jar, c)
	}
	return client
}

// RoundTrip implements [http.RoundTripper]. The credential is added this late so that no error can quote it.
func (c *caller) RoundTrip(request *http.Request) (*http.Response, error) {
	if origin := originOf(request.URL.String()); origin != c.origin {
		return nil, output.Forbidden.Errorf("a call to %s may not go on to %s", c.origin, origin)
	}
	request = request.Clone(request.Context())
	for name, values := range c.header {
		if name == "Cookie" {
			values = []string{strings.Join(slices.Concat(values, request.Header[name]), "; ")}
		}
		request.Header[name] = values
	}
	request.Host = cmp.Or(c.header.Get("Host"), request.Host)
	for _, key := range c.query {
		name, _, _ := strings.Cut(key, "=")
		others := slices.DeleteFunc(strings.Split(request.URL.RawQuery, "&"), func(pair string) bool { return pair == "" || strings.HasPrefix(pair, name+"=") })
		request.URL.RawQuery = strings.Join(append(others, key), "&")
	}
	response, err := c.transport.RoundTrip(request)
	if err == nil && response.StatusCode == http.StatusUnauthorized {
		c.refused.Store(true)
	}
	return response, err
}

// signIn takes up the origin's stored credentials, with that of the call. Its own headers come before all.
func (c *caller) signIn(ctx context.Context, tool *Tool, options CallOptions) error {
	collection := cmp.Or(tool.Collection, &Collection{})
	stored := collection.Credentials[c.origin]
	credentials := stored
	if options.Credential != nil {
		given := *options.Credential
		if err := collection.Complete(&given, c.origin); err != nil {
			return err
		}
		credentials = collection.CredentialsWith(c.origin, given)
	}
	placed, err := tool.place(credentials, func(scheme Auth) bool {
		name, inHeader := strings.CutPrefix(scheme.Place(), "header ")
		return inHeader && options.Header.Get(name) != ""
	})
	for i := 0; i < len(placed) && err == nil; i++ {
		err = c.takeUp(ctx, placed[i], stored)
	}
	for name, values := range options.Header {
		c.header[name] = values
		for _, value := range values {
			if secret.IsName(name) || strings.HasPrefix(value, "Bearer ") {
				c.mask.Add(value[strings.LastIndex(value, " ")+1:])
			}
		}
	}
	return err
}

func (c *caller) takeUp(ctx context.Context, p placement, stored Credentials) error {
	credential := &p.Credential
	if c.credential = credential; credential.Session == "" {
		found, err := credential.Lookup(ctx, c.origin)
		if err != nil {
			return err
		}
		value := found.Reveal()
		if credential.ClientID != "" {
			if value, err = c.clientToken(ctx, p, strings.TrimSpace(value)); err != nil {
				return err
			}
		}
		return c.present(value, p.as)
	}
	login, err := logins.Load(credential.Session)
	if err != nil {
		return err
	}
	isVouched := slices.ContainsFunc(stored, func(s Credential) bool {
		return s.Session == credential.Session && s.StorageKey == credential.StorageKey
	})
	if credential.StorageKey == "" {
		return c.useCookies(login, isVouched)
	}
	token, err := c.storedToken(login, isVouched)
	if err != nil {
		return err
	}
	return c.present(token, p.as)
}

// present puts a secret where the API takes it, which by default is a bearer token.
func (c *caller) present(value string, auth Auth) error {
	value = strings.TrimSpace(value)
	token := strings.TrimPrefix(value, "Bearer ")
	c.mask.AddSecret(token)
	switch isKey := auth.Kind == "apiKey" && auth.Name != ""; {
	case strings.ContainsAny(value, "\r\n\x00"):
		return output.Usage.Errorf("the credential (%s) has a line break", c.credential).WithHint("Store the token alone.")
	case auth.Kind == "basic":
		user, password, _ := strings.Cut(value, ":")
		if account := c.credential.KeychainAccount; account != "" && user != account {
			user, password = account, value
		}
		encoded := base64.StdEncoding.EncodeToString([]byte(user + ":" + password))
		c.mask.AddSecret(password)
		c.mask.AddSecret(encoded)
		c.header.Set("Authorization", "Basic "+encoded)
	case isKey && auth.In == "query":
		c.query = append(c.query, escapeAll(auth.Name)+"="+escapeAll(value))
	case isKey && auth.In == "cookie":
		c.header.Add("Cookie", auth.Name+"="+escapeCookie(value))
	case isKey:
		c.mask.AddSecret(strings.TrimPrefix(value, auth.Prefix))
		c.header.Set(auth.Name, auth.Prefix+strings.TrimPrefix(value, auth.Prefix))
	default:
		c.header.Set("Authorization", "Bearer "+token)
	}
	return nil
}

// useCookies sends a login's cookies. They name no port, so a login that was made at another port
// of this host is refused, unless a person has stored it for this origin.
func (c *caller) useCookies(login *logins.Login, isVouched bool) error {
	homes := []string{originOf(login.About.SignInURL)}
	for _, storage := range login.Origins {
		homes = append(homes, storage.Origin)
	}
	isNeighbour := func(origin string) bool { return hostnameOf(origin) == hostnameOf(c.origin) }
	if at := slices.IndexFunc(homes, isNeighbour); at >= 0 && !isVouched && !slices.Contains(homes, c.origin) {
		return c.foreignLogin(homes[at])
	}
	for _, cookie := range login.Cookies {
		if len(cookie.Value) >= shortestMaskedCookie {
			c.mask.Add(cookie.Value)
		}
	}
	c.jar, c.session = logins.NewJar(login), c.credential.Session
	return nil
}

func hostnameOf(origin string) string { return (&url.URL{Host: weburl.Host(origin)}).Hostname() }

// storedToken reads a token from the storage of this origin. If a person has stored the login for
// this origin, it may come from the one other origin that has the key, such as the app's.
func (c *caller) storedToken(login *logins.Login, isVouched bool) (string, error) {
	var holders []string
	tokens, key := map[string]string{}, c.credential.StorageKey
	for _, storage := range login.Origins {
		items := slices.Concat(storage.LocalStorage, storage.SessionStorage)
		if at := slices.IndexFunc(items, func(item logins.Item) bool { return item.Name == key && item.Value != "" }); at >= 0 {
			token := items[at].Value
			_ = json.Unmarshal([]byte(token), &token) // Many apps store it as a JSON string.
			holders, tokens[storage.Origin] = append(holders, storage.Origin), token
		}
	}
	switch {
	case tokens[c.origin] != "":
		return tokens[c.origin], nil
	case len(holders) == 0:
		return "", output.NotFound.Errorf("the login %s has no storage key %s", c.credential.Session, brief(key)).
			WithHint("Check the key, or sign in again with 'awr login %s URL'.", c.credential.Session)
	case !isVouched:
		return "", c.foreignLogin(holders[0])
	case len(holders) > 1:
		return "", output.Conflict.Errorf("the login %s has that key at each of %s", c.credential.Session, strings.Join(holders, ", ")).
			WithHint("Save a separate login for each instance.")
	}
	return tokens[holders[0]], nil
}

func (c *caller) foreignLogin(home string) error {
	return output.Forbidden.Errorf("the login %s belongs to %s, not to %s", c.credential.Session, home, c.origin).
		WithHint("If both are one service, the user can allow it with 'awr api auth %s'.", c.origin)
}

// refusal says how to set or renew a credential, after a 401.
func (c *caller) refusal(tool *Tool) error {
	const refused = "%s answered 401 Unauthorized"
	switch {
	case c.credential == nil:
		collection := cmp.Or(tool.Collection, &Collection{Name: "NAME"}).Name
		return output.HTTPStatus.Errorf(refused, c.origin).
			WithHint("Set a credential: %s", output.Command("api auth %s %s %s with %s NAME, %s SERVICE/ACCOUNT or %s SERVICE.", c.origin, output.Setting("collection"), collection, output.Setting("secret"), output.Setting("keychain"), output.Setting("session")))
	case c.credential.Session != "":
		return output.LoginExpired.Errorf(refused+" to %s", c.origin, c.credential).WithHint("Sign in again with 'awr login %s URL'.", c.credential.Session)
	}
	return output.HTTPStatus.Errorf(refused+" to the credential (%s)", c.origin, c.credential).
		WithHint("Renew it, or say how it is sent with '%s'.", output.Command("api auth %s", output.Setting("as")))
}
