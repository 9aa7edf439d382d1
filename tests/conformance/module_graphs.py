"""Random module graphs, whose modules try to reach into one another in every way.

The modules are spread over the boot layer and up to two more. Each is compiled against a class
path that has every class, so that javac lets through what the JVM must refuse.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from random import Random

from tests.conformance.case import SCRIPT, Case

PARTS = ("a", "b")  # the packages of each module, beside the one of its probe
SERVICES = ("api.S0", "api.S1")
FOLDERS = ("mods", "first", "second")  # by layer
UNNAMED = "old"  # the class path has the same packages and probe as a module

API = """module api { exports api; }
---
package api;
public interface S0 { }
---
package api;
public interface S1 { }
---
package api;
import java.util.*;
public class Tools {
    public interface Step { Object run() throws Throwable; }
    public static final Map<String, Module> MODULES = new TreeMap<>();
    public static final List<ModuleLayer> LAYERS = new ArrayList<>();
    public static void attempt(String label, Step step) {
        try { System.out.println(label + ": " + step.run()); }
        catch (Throwable e) { System.out.println(label + ": " + e); }
    }
    public static Module module(String name) {
        return Optional.ofNullable(MODULES.get(name)).get();
    }
    public static Class<?> find(String name) {
        return Optional.ofNullable(Class.forName(module(name.split("[.]")[0]), name)).get();
    }
    public static <S> List<String> names(ServiceLoader<S> all) {
        var found = new ArrayList<String>();
        for (S each : all) found.add(each.getClass().getName());
        return found;
    }
}
"""
MAIN = """package main;
import static api.Tools.*;
import java.lang.module.*;
import java.nio.file.Path;
import java.util.*;
public class Main {
    static ModuleLayer last() { return LAYERS.get(LAYERS.size() - 1); }
    static Object add(ModuleLayer layer) {
        LAYERS.add(layer);
        var names = new TreeSet<String>();
        for (Module each : layer.modules())
            if (each.getName().length() == 2 && names.add(each.getName()))
                MODULES.put(each.getName(), each);
        return names + " of " + layer.modules().size();
    }
    static ModuleFinder in(String... folders) {
        return ModuleFinder.of(Arrays.stream(folders).map(Path::of).toArray(Path[]::new));
    }
    public static void main(String[] args) throws Exception {
        ClassLoader app = ClassLoader.getSystemClassLoader();
        MODULES.put("old", app.getUnnamedModule());
        System.out.println(add(ModuleLayer.boot()));
        LAYERS_HERE
        for (String name : List.of(PROBES_HERE))
            attempt(name, () -> find(name + ".Probe").getMethod("run").invoke(null));
    }
}
"""
# {p} is a package of the module {m}, {own} one of the probe's own, and {s} a service.
PROBES = (
    *["{p}.T.get()"] * 3,
    "new {p}.T() {{ }}.getClass().getModule().getName()",
    "(({p}.T.I) () -> 1).get()",
    "((Step) {p}.T::get).run()",
    'Class.forName("{p}.T").getModule().getName()',
    'find("{p}.T").getMethod("get").invoke(null)',
    'find("{p}.T").getConstructor().newInstance().getClass()',
    '{{ var f = find("{p}.T").getDeclaredField("secret"); '
    "f.setAccessible(true); return f.get(null); }}",
    'lookup().findStatic(find("{p}.T"), "get", methodType(int.class)).invoke()',
    'publicLookup().findStatic(find("{p}.T"), "get", methodType(int.class)).invoke()',
    'privateLookupIn(find("{p}.T"), lookup())',
    'java.lang.reflect.Proxy.newProxyInstance(find("{p}.T").getClassLoader(), '
    'new Class<?>[] {{find("{p}.T$I")}}, (o, m, a) -> 1).getClass().getPackageName()',
    'module("{m}").getResourceAsStream("{path}/r.txt") != null',
    'find("{p}.T").getResource("r.txt")',
    'Probe.class.getClassLoader().getResource("{path}/r.txt")',
    'me.canRead(module("{m}")) + " " + module("{m}").isExported("{p}", me) + " " '
    '+ module("{m}").isOpen("{p}", me) + " " + module("{m}").isExported("{p}")',
    'me.addReads(module("{m}")).canRead(module("{m}"))',
    'me.addExports("{own}", module("{m}")).isOpen("{own}", module("{m}"))',
    'me.addOpens("{own}", module("{m}")).isExported("{own}", module("{m}"))',
    'module("{m}").addOpens("{p}", module("old")).isOpen("{p}", module("old"))',
    "me.addUses({s}.class).canUse({s}.class)",
    "names(ServiceLoader.load({s}.class))",
    "names(ServiceLoader.load({s}.class, Probe.class.getClassLoader()))",
    "names(ServiceLoader.load(LAYERS.get(LAYERS.size() - 1), {s}.class))",
    '(Probe) (Object) find("{m}.Probe").getConstructor().newInstance() != null',
    'new Throwable().getStackTrace()[1] + " " + new Throwable().getStackTrace()[0]',
)


@dataclass
class Module:
    name: str
    kind: str  # "module", "open module", "automatic" or "unnamed"
    layer: int = 0
    directives: list[str] = field(default_factory=list)
    extra: str = ""  # one more source

    @property
    def is_explicit(self) -> bool:
        return self.kind.endswith("module")


def generate(seed: int) -> Case:
    random = Random(seed)
    kinds = ["module"] * 5 + ["open module", "automatic"]
    layers = sorted(random.choices(range(random.randint(1, 3)), k=random.randint(2, 5)))
    modules = [Module(f"m{n}", random.choice(kinds), layer) for n, layer in enumerate(layers)]
    for position, module in enumerate(modules):
        module.directives = _directives(random, module, modules[:position], modules)
    everyone = [*modules, Module(UNNAMED, "unnamed")]
    places = [f"=== mods/api\n{API}", "=== stubs -cp mods/api\n" + _stubs(everyone)]
    places += [f"=== names/{name}.jar\n" for name in ("gone", "loop", *(m.name for m in modules))]
    places += _fault(random, modules)
    places += [_place(random, module, everyone) for module in everyone]
    is_modular = random.random() < 0.6
    places.append(_main(random, everyone, is_modular))
    text = f"java {_command(random, modules, is_modular)}\n\n" + "".join(places)
    return Case(f"module-graphs/{seed}", {SCRIPT: text.encode()})


def _some(random: Random, modules: list[Module]) -> list[str]:
    return [module.name for module in random.sample(modules, random.randint(1, len(modules)))]


def _directives(
    random: Random, module: Module, earlier: list[Module], modules: list[Module]
) -> list[str]:
    found = ["requires api", f"exports {module.name}"]
    for other in (*(each.name for each in earlier), "java.sql"):
        if random.random() < 0.5:
            found.append(f"requires {random.choice(['', '', 'transitive ', 'static '])}{other}")
    for part in PARTS:
        for verb in ("exports", "opens")[: 1 + (module.kind == "module")]:
            if random.random() < 0.45:
                to = " to " + ", ".join(_some(random, modules)) if random.random() < 0.5 else ""
                found.append(f"{verb} {module.name}.{part}{to}")
    for service in SERVICES:
        if random.random() < 0.5:
            found.append(f"uses {service}")
        if random.random() < 0.35:
            found.append(f"provides {service} with {module.name}.{random.choice(PARTS)}.T")
    return found


def _fault(random: Random, modules: list[Module]) -> list[str]:
    """At most one, since HotSpot's choice among several changes from run to run."""
    explicit = [module for module in modules if module.is_explicit]
    if len(explicit) < 2 or random.random() > 0.15:
        return []
    one, other = random.sample(explicit, 2)
    match random.choice(["missing", "cycle", "split"]):
        case "missing":
            one.directives.append("requires gone")
        case "split":
            one.extra = other.extra = "---\npackage shared;\nclass Twice { }\n"
        case "cycle":
            one.directives.append("requires loop")
            return [
                f"=== {FOLDERS[one.layer]}/loop -p names\nmodule loop {{ requires {one.name}; }}\n"
            ]
    return []


def _targets(module: Module) -> str:
    return "".join(
        f"---\npackage {module.name}.{part};\n"
        "public class T implements api.S0, api.S1 {\n"
        "    public interface I { int get(); }\n"
        "    private static int secret = 7;\n"
        "    public static int get() { return secret; }\n"
        "}\n"
        for part in PARTS
    )


def _stubs(everyone: list[Module]) -> str:
    return "".join(map(_targets, everyone))


def _probe(random: Random, module: Module, everyone: list[Module]) -> str:
    lines = []
    for number in range(random.randint(6, 12)):
        other = random.choice(everyone).name
        package, own = f"{other}.{random.choice(PARTS)}", f"{module.name}.{random.choice(PARTS)}"
        slots = {"m": other, "p": package, "path": package.replace(".", "/"), "own": own}
        step = random.choice(PROBES).format(**slots, s=random.choice(SERVICES))
        lines.append(f'        attempt("{module.name}.{number}", () -> {step});\n')
    return (
        f"---\npackage {module.name};\n"
        "import static api.Tools.*;\n"
        "import static java.lang.invoke.MethodHandles.*;\n"
        "import static java.lang.invoke.MethodType.methodType;\n"
        "import java.util.ServiceLoader;\n"
        "public class Probe {\n"
        "    public static void run() {\n"
        "        Module me = Probe.class.getModule();\n"
        f"{''.join(lines)}    }}\n}}\n"
    )


def _place(random: Random, module: Module, everyone: list[Module]) -> str:
    name, folder = module.name, FOLDERS[module.layer]
    files = _targets(module) + _probe(random, module, everyone) + module.extra
    files += "".join(f"--- {name}/{part}/r.txt\ntext\n" for part in PARTS)
    if not module.is_explicit:
        files += f"--- META-INF/services/{random.choice(SERVICES)}\n{name}.a.T\n"
        place = UNNAMED if module.kind == "unnamed" else f"{folder}/{name}-1.{len(everyone)}.jar"
        return f"=== {place} -cp mods/api:stubs\n{files}"
    place = f"{folder}/{name}{random.choice(['', '', '.jar'])}"
    options = f"-p mods/api:names -cp stubs --add-reads {name}=ALL-UNNAMED"
    options += random.choice(["", " --module-version 2.0"])
    declaration = f"{module.kind} {name} {{ {'; '.join(module.directives)}; }}"
    return f"=== {place} {options}\n{declaration}\n{files}"


def _main(random: Random, everyone: list[Module], is_modular: bool) -> str:
    layers = []
    for layer in sorted({module.layer for module in everyone} - {0}):
        roots = '", "'.join(_some(random, [each for each in everyone if each.layer == layer]))
        earlier = '", "'.join(FOLDERS[:layer])
        resolve = random.choice(["resolve", "resolveAndBind"])
        loaders = random.choice(["OneLoader", "ManyLoaders"])
        layers.append(
            f'attempt("layer", () -> add(last().defineModulesWith{loaders}(last().configuration()'
            f'.{resolve}(in("{FOLDERS[layer]}"), in("{earlier}"), Set.of("{roots}")), '
            f"{random.choice(['app', 'app', 'null'])})));"
        )
    probes = ", ".join(f'"{module.name}"' for module in random.choices(everyone, k=8))
    source = MAIN.replace("LAYERS_HERE", "\n".join(layers)).replace("PROBES_HERE", probes)
    if is_modular:
        return f"=== mods/main -p mods/api\nmodule main {{ requires api; }}\n---\n{source}"
    return f"=== {UNNAMED} -cp mods/api\n{source}"


def _command(random: Random, modules: list[Module], is_modular: bool) -> str:
    boot = [module for module in modules if module.layer == 0]
    roots = ["api", *(_some(random, boot) if boot else [])]
    roots = ["ALL-MODULE-PATH"] if random.random() < 0.3 else roots
    roots += ["java.sql"] if len(boot) < len(modules) else []  # a later layer could not find it
    words = ["-p mods", f"-cp {UNNAMED}", f"--add-modules {','.join(roots)}"]
    for module in random.choices(boot, k=random.randint(0, 3)) if boot else ():
        target = random.choice(["ALL-UNNAMED", *(each.name for each in modules)])
        verb = random.choice(["reads", "exports", "opens"])
        package = "" if verb == "reads" else f"/{module.name}.{random.choice(PARTS)}"
        words.append(f"--add-{verb} {module.name}{package}={target}")
    return " ".join([*words, "-m main/main.Main" if is_modular else "main.Main"])
