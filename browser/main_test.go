package browser_test

import (
	"os"
	"testing"

	bt "awr/browser/internal/browsertest"
)

func TestMain(m *testing.M) {
	if address := os.Getenv(childVariable); address != "" {
		os.Exit(runChild(address))
	}
	bt.Main(m, "TestActionsAreChecked|TestEveryParamIsAFieldOfAction")
}
