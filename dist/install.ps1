# Downloads and verifies a release of hook-gates, installs it, then runs hooks-install.
#
#   install.ps1 [--prefix DIR] [--release VERSION] [ARGUMENTS FOR hooks-install]
#
# HOOK_GATES_RELEASE_URL names another address to take releases from.
#
# Piped to `iex`, this runs in the user's own session. So it is one block, which leaves no
# variables behind, and it fails by `throw`, since `exit` would close the window.
& {
    Set-StrictMode -Version 3
    $ErrorActionPreference = 'Stop'

    # dist/package.sh fills this in.
    $BuiltInUrl = ''

    function Get-Platform {
        if ($env:OS -eq 'Windows_NT') {
            # Windows on Arm runs x64 programs.
            return 'windows-x86_64'
        }
        $os = if ($IsMacOS) { 'macos' } else { 'linux' }
        $processor = [string][Runtime.InteropServices.RuntimeInformation]::OSArchitecture
        $architecture = @{ X64 = 'x86_64'; Arm64 = 'aarch64' }[$processor]
        if (-not $architecture) { throw "There is no release for $processor." }
        "$os-$architecture"
    }

    # Follows redirects itself, so that each address is checked before it is asked.
    function Get-Download([uri] $Url) {
        Add-Type -AssemblyName System.Net.Http
        foreach ($hop in 1..10) {
            if ($Url.Scheme -ne 'https' -and -not ($Url.Scheme -eq 'http' -and $Url.IsLoopback)) {
                throw "$Url is not an https:// address. Plain HTTP is allowed on loopback only."
            }
            $handler = [Net.Http.HttpClientHandler]::new()
            $handler.AllowAutoRedirect = $false
            $handler.UseProxy = -not $Url.IsLoopback
            $client = [Net.Http.HttpClient]::new($handler)
            $client.Timeout = [timespan]::FromMinutes(10)
            try {
                $response = $client.GetAsync($Url).GetAwaiter().GetResult()
                $bytes = $response.Content.ReadAsByteArrayAsync().GetAwaiter().GetResult()
            } catch {
                $cause = $_.Exception.GetBaseException().Message
                throw "The download of $Url failed or was cut short: $cause"
            } finally {
                $client.Dispose()
            }
            $status = [int] $response.StatusCode
            switch ($status) {
                200 { return , $bytes }
                { $_ -in 301, 302, 303, 307, 308 } { $Url = [uri]::new($Url, $response.Headers.Location) }
                404 { throw "${Url}: not found (HTTP 404)" }
                429 { throw "${Url}: the server's rate limit is reached (HTTP 429). Try again later." }
                default { throw "${Url}: the server answered HTTP $status" }
            }
        }
        throw "${Url}: too many redirects"
    }

    # Returns the name and the verified bytes of this platform's archive.
    function Get-Release([string] $Address, [string] $Release) {
        $platform = Get-Platform
        $folder = if ($Release -eq 'latest') { 'latest/download' } else { 'download/v' + $Release.TrimStart('v') }
        $sums = [Text.Encoding]::UTF8.GetString((Get-Download "$Address/$folder/SHA256SUMS"))
        if ($sums -notmatch "(?m)([0-9a-f]{64}) [ *](hook-gates-([0-9][0-9a-z.+-]*)-$platform)\.tar\.gz\s*$") {
            throw "SHA256SUMS of release $Release lists no archive for $platform"
        }
        $expected, $name, $version = $Matches[1..3]

        Write-Information "Downloading hook-gates $version" -InformationAction Continue
        $bytes = Get-Download "$Address/download/v$version/$name.tar.gz"
        $found = (Get-FileHash -Algorithm SHA256 -InputStream ([IO.MemoryStream]::new($bytes))).Hash
        if ($found -ne $expected) {
            throw "The checksum of $name.tar.gz is $($found.ToLower()), but SHA256SUMS says $expected"
        }
        @{ Name = $name; Bytes = $bytes }
    }

    function Install-Release([hashtable] $Archive, [string] $Prefix) {
        # Not in the temporary folder, where programs may be forbidden to run.
        $unpacked = [IO.Path]::Combine($Prefix, ".hook-gates.download-$PID")
        $null = [IO.Directory]::CreateDirectory($unpacked)
        Push-Location -LiteralPath $unpacked
        try {
            # A bare name, because Git's tar reads C: as a host.
            [IO.File]::WriteAllBytes([IO.Path]::Combine($unpacked, 'archive.tar.gz'), $Archive.Bytes)
            tar -xzf archive.tar.gz "$($Archive.Name)/bin"
            if ($LASTEXITCODE) { throw "Cannot unpack $($Archive.Name).tar.gz" }
            & "./$($Archive.Name)/bin/hooks-install" dist place $Prefix
            if ($LASTEXITCODE) { throw "Cannot install into $Prefix" }
        } finally {
            Pop-Location
            Remove-Item -LiteralPath $unpacked -Recurse -Force
        }
    }

    $options = @{ prefix = '~/.local/bin'; release = 'latest' }
    $others = @()
    for ($index = 0; $index -lt $args.Count; $index++) {
        # PowerShell reads `--gates a,b` as a list.
        $argument = $args[$index] -join ','
        if ($argument -match '^--?(prefix|release)=(.+)$') {
            $options[$Matches[1]] = $Matches[2]
        } elseif ($argument -match '^--?(prefix|release)$') {
            if (++$index -eq $args.Count) { throw "$argument needs a value" }
            $options[$Matches[1]] = [string] $args[$index]
        } elseif ($argument -in '-h', '--help') {
            return 'Usage: install.ps1 [--prefix DIR] [--release VERSION] [ARGUMENTS FOR hooks-install]'
        } else {
            $others += $argument
        }
    }

    $address = if ($env:HOOK_GATES_RELEASE_URL) { $env:HOOK_GATES_RELEASE_URL } else { $BuiltInUrl }
    if (-not $address) { throw 'This script has no release address. Set HOOK_GATES_RELEASE_URL to one.' }
    $prefix = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($options.prefix)
    $prefix = $prefix.TrimEnd('\')

    Install-Release (Get-Release $address.TrimEnd('/') $options.release) $prefix
    & ([IO.Path]::Combine($prefix, 'hooks-install')) @others
    if ($LASTEXITCODE) { throw "hooks-install ended with exit code $LASTEXITCODE" }
} @args
