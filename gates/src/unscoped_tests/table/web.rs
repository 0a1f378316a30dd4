//! The runners of Ruby, PHP and Elixir.

use super::{PLAIN, Runner, TASKS, Tasks, is_suite};

#[rustfmt::skip]
const PHPUNIT: Runner = Runner {
    programs: "phpunit phpunit.phar pest paratest",
    idle: "--list-tests --list-tests-xml --list-test-files --list-suites --list-groups \
        --check-version --generate-configuration --migrate-configuration --warm-coverage-cache \
        --init",
    filter_flags: "--filter --testsuite --group --covers --uses",
    subset_flags: "--dirty",
    value_flags: "-c -d --configuration --bootstrap --include-path --cache-directory \
        --exclude-group --exclude-filter --exclude-testsuite --test-suffix --coverage-html \
        --coverage-clover --coverage-cobertura --coverage-xml --coverage-php --coverage-filter \
        --log-junit --log-teamcity --testdox-html --testdox-text --order-by --random-order-seed \
        --columns --printer --extension --processes",
    examples: &["path/to/FileTest.php", "--filter testName"],
    ..PLAIN
};

#[rustfmt::skip]
pub static RUNNERS: &[Runner] = &[
    Runner {
        programs: "rspec",
        idle: "-v --dry-run --init",
        filter_flags: "-e -E -t -P --example --example-matches --tag --pattern",
        subset_flags: "-n --only-failures --next-failure",
        value_flags: "-f -I -o -O -p -r --format --out --options --profile --require --order \
            --seed --exclude-pattern --default-path --deprecation-out --failure-exit-code \
            --error-exit-code",
        examples: &["path/to/file_spec.rb", "-e 'example name'"],
        ..PLAIN
    },
    Runner {
        programs: "rails",
        subcommands: "test|t|test:all",
        filter_flags: "-n -i --name --include",
        value_flags: "-e -s --environment --exclude --seed --profile",
        variables: "TEST TESTOPTS",
        examples: &["test path/to/file_test.rb", "test -n test_name"],
        ..PLAIN
    },
    Runner {
        programs: "rake",
        tasks: Some(Tasks { runs_suite: |task| is_suite(task) || task == "spec", ..TASKS }),
        idle: "-n -D -T -W --dry-run --describe --tasks --where",
        folder_flags: "-C --directory",
        variables: "TEST TESTOPTS SPEC SPEC_OPTS",
        examples: &["test TEST=path/to/file_test.rb"],
        ..PLAIN
    },
    PHPUNIT,
    Runner { programs: "artisan", subcommands: "test", examples: &["test --filter testName"], ..PHPUNIT },
    Runner {
        programs: "mix",
        subcommands: "test",
        idle: "--dry-run",
        filter_flags: "-n --only --name-pattern",
        subset_flags: "--failed --stale",
        value_flags: "--exclude --include --seed --timeout --max-cases --max-failures \
            --max-requires --formatter --slowest --slowest-modules --partitions --export-coverage \
            --exit-status --repeat-until-failure",
        examples: &["test path/to/file_test.exs"],
        ..PLAIN
    },
];
