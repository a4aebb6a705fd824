package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/net/http/httpguts"

	"awr/browser"
	"awr/internal/apitool"
	"awr/internal/base/logins"
	"awr/internal/base/schema"
	"awr/internal/base/weburl"
	"awr/output"
)

// credentialFlags say where the secret of a call is found, and how it is sent.
type credentialFlags struct{ apitool.Credential }

func (f *credentialFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.Secret, "secret", "", "send the value of AWR_SECRET_`NAME`")
	flags.Func("keychain", "send the keychain's entry `SERVICE/ACCOUNT`", func(entry string) error {
		var action browser.Action
		err := readKeychain(&action, entry)
		if err == nil {
			f.KeychainService, f.KeychainAccount = action.Keychain.Service, action.Keychain.Account
		}
		return err
	})
	flags.StringVar(&f.Session, "session", "", "send the cookies of the saved login `SERVICE`")
	flags.StringVar(&f.StorageKey, "storage-key", "", "with --session, send the token under this localStorage `KEY` instead")
	flags.StringVar(&f.Scheme, "scheme", "", "use it for the security scheme or the key with this `name`, if the API takes several")
	flags.StringVar(&f.ClientID, "client-id", "", "trade the secret of the OAuth 2 client with this `ID` for a token")
	flags.StringVar(&f.TokenURL, "token-url", "", "with --client-id, get the token at this `URL` (default: as the API says)")
	flags.StringVar(&f.Scopes, "scope", "", "with --client-id, ask for these `scopes` (default: those of each tool)")
	flags.Func("as", "send it in this `way`: bearer, basic, header:NAME, query:NAME or cookie:NAME (default: as the API says)", func(way string) error {
		kind, name, _ := strings.Cut(way, ":")
		switch kind = strings.ToLower(kind); {
		case name == "" && (kind == "bearer" || kind == "basic"):
			f.Auth = &apitool.Auth{Kind: kind}
		case kind == "query" && name != "", (kind == "header" || kind == "cookie") && httpguts.ValidHeaderFieldName(name):
			f.Auth = &apitool.Auth{Kind: "apiKey", In: kind, Name: name}
		default:
			return errors.New("write bearer, basic, header:NAME, query:NAME or cookie:NAME")
		}
		return nil
	})
}

// settle checks the flags, and returns their credential, or nil if there is none.
func (f *credentialFlags) settle() (*apitool.Credential, error) {
	given := slices.DeleteFunc([]string{f.Secret, f.KeychainService, f.Session}, func(value string) bool { return value == "" })
	switch {
	case len(given) > 1:
		return nil, output.Usage.Errorf("give only one of --secret, --keychain and --session")
	case f.StorageKey != "" && f.Session == "":
		return nil, output.Usage.Errorf("--storage-key needs --session")
	case f.Auth != nil && f.Secret+f.KeychainService+f.StorageKey == "":
		return nil, output.Usage.Errorf("--as needs --secret, --keychain or --storage-key")
	case f.Auth != nil && f.Scheme != "":
		return nil, output.Usage.Errorf("give only one of --as and --scheme")
	case f.ClientID != "" && f.Secret+f.KeychainService == "":
		return nil, output.Usage.Errorf("--client-id needs --secret or --keychain")
	case f.ClientID == "" && f.TokenURL+f.Scopes != "":
		return nil, output.Usage.Errorf("--token-url and --scope need --client-id")
	case f.TokenURL != "" && (!weburl.IsWeb(f.TokenURL) || strings.ContainsAny(f.TokenURL, "@?")):
		return nil, output.Usage.Errorf("--token-url must be an http or https address with no credentials or query")
	case len(given) == 0 && f.Scheme != "":
		return nil, output.Usage.Errorf("--scheme needs --secret, --keychain or --session")
	case len(given) == 0:
		return nil, nil //nolint:nilnil // The stored one is used.
	}
	return &f.Credential, nil
}

func (f *apiFlags) newAuth() *cobra.Command {
	var (
		flags  credentialFlags
		forget bool
	)
	command := &cobra.Command{
		Use: "auth [ORIGIN]", Short: "Say which credential the calls to an origin use, or list them", Args: cobra.MaximumNArgs(1),
		Example: `  awr api auth https://api.example.com --collection shop --secret SHOP
  awr api auth https://app.example.com --collection shop --session shop --storage-key token
  awr api auth https://api.example.com --collection shop --secret APP --scheme appKey
  awr api auth https://api.example.com --collection shop --secret CLIENT --client-id shop-ci
  awr api auth`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			credential, err := flags.settle()
			switch {
			case err != nil:
				return err
			case len(args) == 0 && credential == nil && !forget:
				return f.listCredentials(command)
			case len(args) == 0:
				return output.Usage.Errorf("missing ORIGIN")
			case forget == (credential != nil):
				return output.Usage.Errorf("give one of --secret, --keychain, --session and --forget")
			}
			return f.setCredential(command, args[0], credential)
		},
	}
	flags.register(command)
	command.Flags().BoolVar(&forget, "forget", false, "use no credential for ORIGIN")
	return command
}

// originCredential is a row of the list of credentials.
type originCredential struct {
	Collection string `json:"collection"`
	Origin     string `json:"origin"`
	*apitool.Credential
}

func (c originCredential) String() string {
	if c.Credential == nil {
		return fmt.Sprintf("%s: calls to %s use no credential.", c.Collection, c.Origin)
	}
	place := ""
	if c.Scheme != "" {
		place = " for " + c.Scheme
	} else if c.Auth != nil {
		place = " as " + cmp.Or(c.Auth.Name, c.Auth.Kind)
	}
	return fmt.Sprintf("%s: calls to %s use %s%s.", c.Collection, c.Origin, c.Credential, place)
}

func (f *apiFlags) listCredentials(command *cobra.Command) error {
	catalog, err := apitool.Open(f.collection)
	if err != nil {
		return err
	}
	rows, lines := []originCredential{}, []string{}
	for _, collection := range catalog {
		for _, origin := range slices.Sorted(maps.Keys(collection.Credentials)) {
			for _, credential := range collection.Credentials[origin] {
				row := originCredential{collection.Name, origin, &credential}
				rows, lines = append(rows, row), append(lines, row.String())
			}
		}
	}
	return printResult(command, f.json, rows, cmp.Or(strings.Join(lines, "\n"), "No credential is set."))
}

// setCredential stores a credential for an origin, or forgets all of the origin's if it is nil.
func (f *apiFlags) setCredential(command *cobra.Command, typed string, credential *apitool.Credential) error {
	address, ok := weburl.FromTyped(typed)
	if !ok || !weburl.IsWeb(address) {
		return output.Usage.Errorf("ORIGIN must be an http or https address, as https://api.example.com")
	}
	address, _ = weburl.SplitCredentials(address)
	origin := weburl.Origin(address)
	if err := f.needCollection(); err != nil {
		return err
	}
	collection, err := apitool.Load(f.collection)
	if err != nil {
		return err
	}
	if credential != nil {
		if err := collection.Complete(credential, origin); err != nil {
			return err
		}
		if err := checkCredential(command, credential, origin); err != nil {
			return err
		}
	}
	err = apitool.Update(f.collection, func(c *apitool.Collection) error {
		if _, isSet := c.Credentials[origin]; !isSet && credential == nil {
			return output.NotFound.Errorf("%s has no credential for %s", c.Name, origin).WithHint("'awr api auth' lists them.")
		}
		if c.Credentials == nil {
			c.Credentials = map[string]apitool.Credentials{}
		}
		if collection = c; credential == nil {
			delete(c.Credentials, origin)
		} else {
			c.Credentials[origin] = c.CredentialsWith(origin, *credential)
		}
		return nil
	})
	if err != nil {
		return err
	}
	row := originCredential{f.collection, origin, credential}
	shown := schema.Join(collection.Credentials[origin], "\n", func(c apitool.Credential) string { return originCredential{f.collection, origin, &c}.String() })
	return printResult(command, f.json, row, cmp.Or(shown, row.String()))
}

// checkCredential refuses one that a call could not use, so that a token given in place of a name
// is never stored.
func checkCredential(command *cobra.Command, credential *apitool.Credential, origin string) error {
	if credential.Session != "" {
		_, err := logins.Find(credential.Session)
		return err
	}
	_, err := credential.Lookup(command.Context(), origin)
	return err
}
