package cmd

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"awr/internal/llm"
)

// modelFlags choose the language model, for every command that calls one.
type modelFlags struct {
	config  llm.Config
	envFile string
	// tokenFoundAt is the place of an AWR_TOKEN from a file that the user did not name.
	tokenFoundAt string
}

func (f *modelFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.config.Model, "model", "", "the model's `name` (default gpt-5.4-mini with openai)")
	flags.StringVar(&f.config.Provider, "provider", "", "the model's `service`: "+strings.Join(llm.Providers(), ", ")+" (default openai)")
	flags.StringVar(&f.config.BaseURL, "base-url", "", "the `URL` of an OpenAI-compatible API (default OPENAI_BASE_URL, or the provider's)")
	flags.StringVar(&f.envFile, "env", ".env", "a `file` of keys and settings; only one that you name is trusted")
}

// load adds the env file to the process's environment, and returns the chosen model.
func (f *modelFlags) load(command *cobra.Command) (llm.Config, error) {
	if f.envFile == "" {
		return f.config, nil
	}
	named := command.Flags().Changed("env")
	// Python projects often keep a virtual environment in a folder called .env.
	if info, err := os.Stat(f.envFile); !named && (errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir()) {
		return f.config, nil
	}
	file, err := readEnvFile(f.envFile)
	if err != nil {
		return f.config, err
	}
	settings := file.unset()
	if !named {
		if settings, err = file.harmless(f.config); err != nil {
			return f.config, err
		}
		if settings[tokenVariable] != "" {
			f.tokenFoundAt = file.placeOf(tokenVariable)
		}
	}
	for name, value := range settings {
		if os.Setenv(name, value) != nil {
			return f.config, file.malformed()
		}
	}
	return f.config, nil
}
