"""Input past a limit is refused at once, with a short message that names the limit."""

import json
import subprocess
import sys
import tomllib

import pytest

from kanbansim.rules.files import read_toml
from kanbansim.rules.sizes import MAX_DEPTH

# It runs in a process of its own, under a cap on memory and on CPU time.
REFUSE_EACH = """
import json, pathlib, resource, sys, time
import numpy as np
from kanbansim.errors import BadInput
from kanbansim.rules.loading import load_rules

def file(text):
    pathlib.Path(sys.argv[1]).write_text(text)
    load_rules(sys.argv[1])

def doubled(value, times):
    return doubled([value, value], times - 1) if times else value

def endless():
    loop = []
    loop.append(loop)
    return loop

load_rules()
held = int(pathlib.Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (held + (150 << 20),) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for case in json.loads(sys.argv[2]):
    start = time.process_time()
    try:
        eval(case)
    except BadInput as error:
        print(json.dumps([case, str(error), time.process_time() - start]))
"""
CASES = {
    "file('a.' * 10_000 + 'a = 1')": "more parts than the limit of 32",
    "file('[' + '\"a\" . ' * 40_000 + 'a]')": "more parts than the limit of 32",
    'file(\'x = { y = """a"""", \' + \'a.\' * 100_000 + \'a = 1 }\')': "more parts than the limit of 32",
    "file('x = ' + '[' * 100_000 + ']' * 100_000)": "deeper than the limit of 32",
    "file('setup.pp = ' + '9' * 200_000)": "limit of 100 digits",
    "file('setup.pp = 0x' + 'f' * 200_000)": "limit of 100 digits",
    "file('setup.pp = 1e300')": "limit of 100 digits",
    "file('setup.pp = 1e999')": "valid integer",
    "file('setup.seat_bonus = [' + '1,' * 120_000 + ']')": "limit of 100,000 values",
    "file('x = \"' + chr(92).join('\"' * 120_000))": "not valid TOML",
    "file('x' * 250_000 + ' = 1')": "unknown key",
    "file('[awards.' + 'x' * 250_000 + ']')": "at most 40 characters",
    "file(''.join(f'conveyor.plates.p{n}.straight=1' + chr(10) for n in range(7000)))": "at most 15",
    "load_rules(None, 'setup.pp={' + 'a.' * 10_000 + 'a=1}')": "more parts than the limit of 32",
    "load_rules(None, 'setup.seat_bonus.' + '1' * 10_000 + '=1')": "count from 1 to 4",
    "load_rules(None, 'setup.pp' + '.2' * 10_000 + '=1')": "is a single value",
    "load_rules(None, {'setup.pp': 10**10_000})": "limit of 100 digits",
    "load_rules({'setup': {10**10_000: 1}})": "limit of 100 digits",
    "load_rules(None, {'setup.seat_bonus': range(10**12)})": "limit of 100,000 values",
    "load_rules(None, {'setup.seat_bonus': np.broadcast_to(1, 10**10)})": "limit of 100,000 values",
    "load_rules(None, {'setup.seat_bonus': doubled(1, 30)})": "limit of 100,000 values",
    "load_rules({'setup': {'seat_bonus': endless()}})": "deeper than the limit of 32",
}


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
def test_each_limit_refuses_at_once_under_a_cap_on_memory_and_time(tmp_path):
    command = [sys.executable, "-c", REFUSE_EACH, str(tmp_path / "big.toml"), json.dumps(list(CASES))]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    assert finished.returncode == 0, finished.stderr[-2000:]
    refusals = [json.loads(line) for line in finished.stdout.splitlines()]
    assert [case for case, _, _ in refusals] == list(CASES)
    for case, message, seconds in refusals:
        assert CASES[case] in message, (case, message[:500])
        assert len(message) < 600, case
        assert seconds < 3, case


def test_dots_brackets_and_digits_in_text_and_comments_count_for_nothing(tmp_path):
    noise = "a.[{" * 100 + "1" * 200
    text = f"""# it's {noise}
        a = "\\"{noise}"
        b = '{noise}'
        c = '''
        {noise}'''
        d = [{"1.5, " * 100}]
        {".".join("e" * MAX_DEPTH)} = 1.5
    """
    (tmp_path / "fine.toml").write_text(text)
    assert read_toml(tmp_path / "fine.toml") == tomllib.loads(text)
