package cmd

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/joho/godotenv"
	"github.com/spf13/cobra"

	"awr/internal/llm"
	"awr/internal/text"
	"awr/output"
)

// modelFlags choose the language model, for every command that calls one.
type modelFlags struct {
	config  llm.Config
	envFile string
}

func (f *modelFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.config.Model, "model", "", "the model's `name` (default gpt-5.4-mini with openai)")
	flags.StringVar(&f.config.Provider, "provider", "", "the model's `service`: "+strings.Join(llm.Providers(), ", ")+" (default openai)")
	flags.StringVar(&f.config.BaseURL, "base-url", "", "the `URL` of an OpenAI-compatible API (default OPENAI_BASE_URL, or the provider's)")
	flags.StringVar(&f.envFile, "env", ".env", "a `file` of keys and settings; the environment wins over it")
}

// load adds the env file to the process's environment, and returns the chosen model.
func (f *modelFlags) load(command *cobra.Command) (llm.Config, error) {
	if f.envFile == "" {
		return f.config, nil
	}
	// Python projects often keep a virtual environment in a folder called .env.
	if info, err := os.Stat(f.envFile); !command.Flags().Changed("env") && (errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir()) {
		return f.config, nil
	}
	return f.config, loadEnvFile(f.envFile)
}

func loadEnvFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return output.Usage.Errorf("cannot read the env file: %w", err).WithHint("Check the path given to --env.")
	}
	defer file.Close()
	// The parser's own errors quote the file, keys and all.
	malformed := output.Usage.Errorf("the env file %s is not a list of NAME=value lines", path).
		WithHint("Look for a line without '=' or a quote left open, and save the file as UTF-8.")
	settings, err := godotenv.Parse(text.NewReader(file))
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return output.Usage.Errorf("cannot read the env file: %w", err).WithHint("Check the path given to --env.")
	} else if err != nil {
		return malformed
	}
	for name, value := range settings {
		// An empty variable counts as unset, as it does wherever awr reads one.
		if os.Getenv(name) == "" && os.Setenv(name, value) != nil {
			return malformed
		}
	}
	return nil
}
