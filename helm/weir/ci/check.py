"""check.py values FILE: holds values against the schema.
check.py rendered WEIR: reads the rendered chart, and runs WEIR check on its config with a pod's variables."""

import json
import os
import pathlib
import subprocess
import sys
import tempfile

import jsonschema
import yaml

CHART = pathlib.Path(__file__).parent.parent
SECRETS = {"token": "a-token-from-a-secret", "jaas": 'Module required username="weir" password="secret";'}


def merged(defaults, chosen):
    if not (isinstance(defaults, dict) and isinstance(chosen, dict)):
        return chosen
    return defaults | {name: merged(defaults.get(name), value) for name, value in chosen.items()}


def values(file):
    schema = jsonschema.Draft7Validator(json.loads((CHART / "values.schema.json").read_text()))
    defaults = yaml.safe_load((CHART / "values.yaml").read_text())
    good = merged(defaults, yaml.safe_load(pathlib.Path(file).read_text()))
    schema.validate(good)
    for bad in ({"config": ""}, {"replica": 2}, {"image": {"tag": "latest"}}, {"secretEnv": {"A": "plain"}}):
        assert not schema.is_valid(merged(good, bad)), bad


def value_of(variable):
    source = variable.get("valueFrom", {})
    if "secretKeyRef" in source:
        return SECRETS[source["secretKeyRef"]["key"]]
    return "test-weir-0" if "fieldRef" in source else variable["value"]


def rendered(weir):
    objects = {(one["kind"], one["metadata"]["name"]): one for one in yaml.safe_load_all(sys.stdin) if one}
    pods = objects["StatefulSet", "test-weir"]["spec"]
    pod = pods["template"]
    container = pod["spec"]["containers"][0]
    files = objects["ConfigMap", "test-weir"]["data"]
    headless = objects["Service", pods["serviceName"]]
    assert f"advertise: ${{POD_NAME}}.{pods['serviceName']}." in files["weir.yaml"]
    assert headless["spec"]["selector"].items() <= pod["metadata"]["labels"].items()
    monitored = objects["ServiceMonitor", "test-weir"]["spec"]["selector"]["matchLabels"]
    assert monitored.items() <= headless["metadata"]["labels"].items()
    volumes = [one["name"] for one in pod["spec"]["volumes"]]
    volumes += [one["metadata"]["name"] for one in pods["volumeClaimTemplates"]]
    assert sorted(volumes) == sorted(mount["name"] for mount in container["volumeMounts"])
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            pathlib.Path(folder, name).write_text(text)
        variables = {variable["name"]: value_of(variable) for variable in container["env"]}
        subprocess.run([weir, "check", f"{folder}/weir.yaml"], env=os.environ | variables, check=True)


{"values": values, "rendered": rendered}[sys.argv[1]](sys.argv[2])
