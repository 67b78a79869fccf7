# Faults of downloads, root causes first. docs/faults.md describes the fields.

pip-download-damaged:
  kind_of: checksum-mismatch
  stage: fetch
  anywhere: true
  summary: >-
    A downloaded wheel does not have the checksum that the index or the lock file gives. It was cut short, or the lock file lacks
    this platform's wheel, or the file on the index was replaced.
  fix: >-
    Install again without the cache (pip's --no-cache-dir). If a lock or requirements file pins the hashes, make it
    again for this platform.
  signs:
    - PACKAGES DO NOT MATCH THE HASHES
    - Hash for tensorflow ... not found in known hashes

wheel-unreadable:
  kind_of: checksum-mismatch
  stage: fetch
  anywhere: true
  summary: >-
    The file is not a whole wheel. Its download was cut short, or pip's cache is damaged, or it is a web page or a Git LFS pointer
    that was saved under the wheel's name.
  fix: >-
    Install again without the cache (pip's --no-cache-dir). If you fetched the file yourself, check its size, and fetch the raw
    file and not the page that shows it.
  signs:
    - Wheel 'tensorflow<|-gpu>' located at ... is invalid
    - "<.whl|pip/> ... ... BadZipFile: <File is not a zip file|Bad CRC-32|Bad magic number>"
    - "The wheel is invalid:"

conda-cache-damaged:
  kind_of: checksum-mismatch
  stage: fetch
  anywhere: true
  summary: >-
    A package in conda's cache is damaged, or was unpacked only in part. On Windows, that is usually because its paths are too
    long.
  fix: Run `conda clean --all`, check that the disk has room, and install again. On Windows, enable long paths too.
  signs:
    - <CondaVerificationError|InvalidArchiveError|ChecksumMismatchError>
    - The package for ... appears to be corrupted

archive-damaged:
  kind_of: download-failed
  stage: fetch
  summary: Bazel cannot unpack an archive that it downloaded. Usually the download was cut short, or is a proxy's error page.
  fix: >-
    Run `bazel clean --expunge`, check the network and the free space, and build again. Or fetch the file by hand, and pass its
    folder with --distdir.
  signs:
    - Error extracting ... <Unexpected end of ZLIB input stream|not in GZIP format|Truncated TAR archive|Input is not in the .gz format|zip END header not found>

checksum-mismatch:
  stage: fetch
  summary: >-
    A download does not have its pinned SHA-256. Usually the host has regenerated the archive; a proxy's error page or
    a damaged cache does the same.
  fix: >-
    Get a copy with the wanted checksum (mirror.bazel.build keeps many, under the original address), put it in a folder under the
    name in its URL, and pass `--distdir FOLDER` to `bazel build` (or on Linux to `tfwheels build`). TFWHEELS_DOWNLOAD_MIRRORS
    names further mirrors for tfwheels. Or check what the new file holds, and change the checksum with a patch.
  leads_to: [download-failed]
  signs:
    - Checksum was ... but wanted
    - does not match expected <SHA-256|sha256|checksum>
    - computed checksum<s|> did NOT match

certificate-untrusted:
  network: certificate
  kind_of: download-failed
  stage: fetch
  anywhere: true
  summary: >-
    A download's TLS certificate is not trusted. Usually a proxy inspects HTTPS, or the machine's list of certificates is old or
    missing.
  fix: >-
    Add the proxy's CA certificate to the system's bundle, and for Bazel to its Java trust store. pip takes a bundle with --cert,
    and tfwheels from SSL_CERT_FILE. On macOS, run Python's "Install Certificates.command". Without a proxy, update the system's
    certificates (on Linux, ca-certificates and ca-certificates-java), and check the clock.
  leads_to: [download-failed]
  signs:
    - Error downloading ... ... PKIX path <building|validation> failed
    - "<Error in download|ERROR:|Error:> ... ... unable to find valid certification path"
    - server certificate verification failed
    - "SSL certificate problem: <unable|self>"
    - CERTIFICATE_VERIFY_FAILED
    - "x509: certificate signed by unknown authority"
    - invalid peer certificate
    - "<Download error|curl:> (<60|77>)"
    - CondaSSLError
    - "fatal: unable to access ... certificate"
    - the trustAnchors parameter must be non-empty
    - <SSL3_GET_SERVER_CERTIFICATE:certificate verify failed|sun.security.validator.ValidatorException>
  when:
    - certificate_refused rules_failed|build_failed

nvidia-apt-key-changed:
  stage: install
  anywhere: true
  summary: apt does not trust NVIDIA's repository, whose signing key changed in April 2022.
  fix: Install NVIDIA's cuda-keyring package and remove the old entries for that repository, or use a newer base image.
  replaces: [apt-key-expired]
  signs:
    - NO_PUBKEY A4B469963BF863CC

apt-key-expired:
  stage: install
  anywhere: true
  for_linux: true
  summary: >-
    apt does not trust a repository, such as TensorFlow Serving's or Bazel's. Its signing key has expired, or is not installed.
  fix: >-
    Fetch the key again, as that project's install guide says. If the project has not renewed it yet, use its Docker image or its
    plain download (for Bazel, Bazelisk).
  signs:
    - "signatures were invalid: <EXPKEYSIG|KEYEXPIRED>"
    - EXPKEYSIG {key:word} <Tensorflow|Bazel>
    - "public key is not available: NO_PUBKEY"

proxy-setting-unusable:
  kind_of: download-failed
  stage: fetch
  anywhere: true
  summary: >-
    pip cannot use the proxy that the system or a variable names. Its address starts with https:// or socks://, and the proxy or
    pip does not speak that.
  fix: >-
    Write the proxy's address with http://, in HTTPS_PROXY too, and unset ALL_PROXY; or turn the proxy or VPN off for the install.
    A SOCKS proxy needs the package pysocks.
  replaces: [download-failed]
  signs:
    - <check_hostname requires server_hostname|Missing dependencies for SOCKS support|Your proxy appears to only use HTTP and not HTTPS>

login-refused:
  network: denied
  kind_of: download-failed
  stage: fetch
  anywhere: true
  summary: A server or a proxy wants a login, or refuses the one that it was given.
  fix: >-
    Check the address, and the login for that index, channel, repository or proxy. Clone a private repository yourself, and
    pass its folder.
  leads_to: [download-failed]
  signs:
    - "fatal: <could not read Username for|could not read Password for|Authentication failed>"
    - Permission denied (publickey
    - Host key verification failed
    - "The requested URL returned error: <401|403|407>"
    - "Could not fetch URL ... <401|403|407> Client Error"
    - "ERROR: HTTP error <401|403|407>"
    - 401 Error, Credentials not correct for
    - "Tunnel connection failed: <403|407>"
    - could not be queried due to a lack of valid authentication credentials
    - returned a 403 Forbidden error
    - HTTP status client error (<401|403|407>
    - "Transfer finalized, status: <401|403|407>"
    - "<CondaHTTPError|UnavailableInvalidChannel>: HTTP <401|403|407>"
    - "Error downloading [...] to ...: GET returned <401|407>"

download-gone:
  network: not-found
  kind_of: download-failed
  stage: fetch
  summary: A file to download is not at any of its addresses, or the server no longer gives it out.
  fix: >-
    Check the address; a wheel's must have a release, Python and platform that were published. For a file that Bazel downloads,
    put a copy in a folder under the name in its URL, and pass `--distdir FOLDER` to `bazel build` (or on Linux to `tfwheels
    build`). Later patch releases often have the new address. For a dataset or weights of Keras, upgrade the package, or fetch the
    file elsewhere into the folder .keras in your home folder.
  leads_to: [download-failed]
  signs:
    - "Error downloading [...] to ...: GET returned <404|410>"
    - "ERROR: HTTP error <404|410>"
    - HTTP status client error (<404|410>
    - "curl: (22) The requested URL returned error: <404|410>"
    - "Transfer finalized, status: 404 [...noarch/repodata.json]"
    - "<CondaHTTPError|UnavailableInvalidChannel>: HTTP 404"
    - HTTP error 404 while getting
    - "404 Client Error: Not Found for url ... .whl"
    - URL fetch failure on ... <403|404|None> -- <Forbidden|Not Found>

download-failed:
  network: unavailable
  stage: fetch
  anywhere: true
  summary: >-
    A download failed. Usually that is a passing network fault, or a machine without access to the internet, as a cluster's nodes
    often are; or the address is out of date.
  fix: >-
    Run the same command again: what has arrived is kept. If it keeps failing, check the proxy (HTTPS_PROXY). A file that Bazel
    wants can be fetched by hand into a folder: pass `--distdir FOLDER` to `bazel build` (or on Linux to `tfwheels build`). On a
    slow line, give pip a longer --timeout or a nearer mirror. For a machine without a network, fetch the packages elsewhere (`pip
    download`), and install them with --no-index --find-links. For apt's 404, run `apt-get update` in the same step, on a release
    of Debian or Ubuntu that is still supported. GitHub no longer answers git://: write https://.
  retry: same
  signs:
    - Error downloading <[|from http>
    - "Error in download<_and_extract|>: java"
    - All mirrors are down
    - "error occurred during the fetch of repository ... <java.net.|timed out|Connection reset|Unknown host>"
    - Error <cloning repository|accessing registry>
    - "<could not|failed to> download Bazel"
    - "fatal: unable to access '"
    - "error: RPC failed"
    - "fatal: <early EOF|the remote end hung up|unable to connect to|unable to look up>"
    - unexpected disconnect while reading sideband packet
    - "<urllib3.exceptions.|ERROR: >ReadTimeoutError"
    - "<pip._vendor.|ERROR: ><urllib3|requests>.exceptions."
    - Could not install packages due to an <OSError|EnvironmentError> ... <ConnectionPool|Connection broken>
    - "Retrying (Retry(total=0, ... after connection broken by"
    - "ERROR: HTTP error <5|429>"
    - Download failed <after|because not enough bytes>
    - "curl: (<5|6|7|18|28|35|52|55|56|92>) "
    - "curl: (22) The requested URL returned error: <5|429>"
    - "E: Failed to fetch"
    - Temporary failure resolving '
    - CondaHTTPError
    - "Download error (<5|6|7|16|18|28|35|52|55|56|92>)"
    - "Transfer finalized, status: <5|429>"
    - "Could not fetch URL ... <connection error|Max retries exceeded|timed out|Server Error|429 Client Error>"
    - Could not install packages due to an <OSError|EnvironmentError> ... Max retries exceeded
    - "error: incomplete-download"
    - HTTP status <server error (5|client error (429>
    - error sending request for url
    - Failed to download distribution due to network timeout
    - "Failed to <download|fetch> ... ... <error decoding response body|request or response body error>"
    - "ssh: <Could not resolve hostname|connect to host>"
    - cannot open git-upload-pack
    - URL fetch failure on
    - Failed to download '{name:word}== ... operation timed out
    - "ReadTimeoutError: HTTPSConnectionPool("
    - "<Error pulling image|error pulling image configuration|net/http: TLS handshake timeout|net/http: request canceled while waiting for connection>"
    - urlopen error [Errno <110|104|101|60|-2|-3|11001|11004>]
    - no such package '@ ... <Connection timed out|connect timed out|Connection reset|Unknown host|Premature EOF>

index-does-not-answer:
  kind_of: download-failed
  stage: fetch
  anywhere: true
  vague: true
  severity: warning
  summary: >-
    pip lost its connection to the index, and tried again. If that goes on, the machine has no network, or a proxy or a firewall
    is in the way.
  fix: >-
    Check the network and the proxy (HTTPS_PROXY), or use a nearer mirror. Without a network, fetch the packages elsewhere (`pip
    download`), and install them with --no-index --find-links.
  when:
    - connection_retried !installed !download-failed

cloud-storage-unreachable:
  kind_of: download-failed
  stage: fetch
  anywhere: true
  summary: TensorFlow cannot reach Google Cloud Storage, or cannot log in to it.
  fix: >-
    Check the network and the proxy (HTTPS_PROXY), and for a private bucket GOOGLE_APPLICATION_CREDENTIALS. Or copy the files, and
    give a local path. If it began with a new TensorFlow, try another release.
  signs:
    - All 10 retry attempts failed
    - The transmission of request ... has been stuck at
