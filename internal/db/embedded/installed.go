package embedded

import "os"

// Installed reports whether a private server can start without a download.
func Installed() bool { return os.Getenv(binVariable) != "" || len(installedDirs()) > 0 }
