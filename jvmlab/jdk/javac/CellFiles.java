import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CancellationException;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.JavaFileObject.Kind;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;

/** What javac sees: the class path from disk, the JDK from memory, and the cell's sources. */
final class CellFiles extends ForwardingJavaFileManager<StandardJavaFileManager> {
    /** For each class: its name, the number or the file of its source, and its bytes. */
    final List<byte[]> written = new ArrayList<>();

    private final String patched;
    private final boolean baseOnly;
    private final Queue<?> waiting;
    private Set<String> overlooked;
    private Map<String, CellModule> modules;

    CellFiles(StandardJavaFileManager disk, String patched, boolean baseOnly, Queue<?> waiting) {
        super(disk);
        this.patched = patched;
        this.baseOnly = baseOnly;
        this.waiting = waiting;
    }

    void see(Request request) throws IOException {
        fileManager.setLocationFromPaths(StandardLocation.CLASS_PATH, request.classPath);
        if (!request.modulePath.isEmpty()) {
            fileManager.setLocationFromPaths(StandardLocation.MODULE_PATH, request.modulePath);
        }
        overlooked = request.overlooked;
        modules = request.modules;
        for (CellModule module : modules.values()) {
            boolean exists = Files.exists(module.home);
            fileManager.setLocationFromPaths(module, exists ? List.of(module.home) : List.of());
        }
    }

    @Override
    public Iterable<Set<Location>> listLocationsForModules(Location location) throws IOException {
        if (location == StandardLocation.MODULE_SOURCE_PATH) {
            return List.of(new LinkedHashSet<>(modules.values()));
        }
        if (location != StandardLocation.SYSTEM_MODULES) {
            return super.listLocationsForModules(location);
        }
        return List.of(baseOnly ? Set.of(JdkModule.BASE) : JdkModule.all());
    }

    @Override
    public String inferModuleName(Location location) throws IOException {
        boolean isOurs = location instanceof JdkModule || location instanceof CellModule;
        return isOurs ? location.getName() : super.inferModuleName(location);
    }

    @Override
    public Location getLocationForModule(Location location, String name) throws IOException {
        return holdsModules(location) ? modules.get(name) : super.getLocationForModule(location, name);
    }

    /** With both of these, javac compiles several modules at once. */
    private boolean holdsModules(Location location) {
        return !modules.isEmpty() && (location == StandardLocation.MODULE_SOURCE_PATH
                || location == StandardLocation.CLASS_OUTPUT);
    }

    @Override
    public Location getLocationForModule(Location location, JavaFileObject file)
            throws IOException {
        if (!(file instanceof Source source)) {
            return super.getLocationForModule(location, file);
        }
        if (holdsModules(location)) {
            return source.module;
        }
        boolean inPatch = location == StandardLocation.PATCH_MODULE_PATH && !patched.isEmpty();
        return inPatch ? super.getLocationForModule(location, patched) : null;
    }

    @Override
    public boolean contains(Location location, FileObject file) throws IOException {
        return file instanceof Source || file instanceof SourceFile || super.contains(location, file);
    }

    @Override
    public boolean isSameFile(FileObject one, FileObject other) {
        return one instanceof Source ? one == other : super.isSameFile(one, other);
    }

    @Override
    public boolean hasLocation(Location location) {
        return location instanceof JdkModule || holdsModules(location) || super.hasLocation(location);
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String packageName, Set<Kind> kinds,
            boolean recurse) throws IOException {
        giveWay();
        if (location == StandardLocation.SOURCE_PATH) {
            List<JavaFileObject> found = new ArrayList<>();
            for (JavaFileObject file : super.list(location, packageName, kinds, recurse)) {
                found.add(new SourceFile(file));
            }
            return found;
        }
        if (!kinds.contains(Kind.CLASS)) {
            return List.of();
        }
        if (location instanceof JdkModule module) {
            return module.classesIn(packageName);
        }
        List<JavaFileObject> found = new ArrayList<>();
        for (JavaFileObject file : super.list(location, packageName, Set.of(Kind.CLASS), recurse)) {
            if (!overlooked.contains(file.getName())) {
                found.add(file);
            }
        }
        return found;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        if (file instanceof SourceFile source) {
            return super.inferBinaryName(location, source.onDisk());
        }
        return file instanceof JdkModule.ClassFile known
                ? known.binaryName
                : super.inferBinaryName(location, file);
    }

    @Override
    public JavaFileObject getJavaFileForInput(Location location, String className, Kind kind)
            throws IOException {
        if (location instanceof JdkModule module) {
            return kind == Kind.CLASS && className.equals("module-info") ? module.declaration : null;
        }
        if (kind == Kind.SOURCE) {
            // javac looks for a module-info.java, and none counts that it was not given.
            return location instanceof CellModule module ? module.declaration : null;
        }
        JavaFileObject file = super.getJavaFileForInput(location, className, kind);
        return file == null || overlooked.contains(file.getName()) ? null : file;
    }

    @Override
    public JavaFileObject getJavaFileForOutput(Location location, String className, Kind kind,
            FileObject source) {
        giveWay();
        return new SimpleJavaFileObject(URI.create("cell:/output.class"), kind) {
            @Override
            public OutputStream openOutputStream() {
                return new ByteArrayOutputStream() {
                    @Override
                    public void close() {
                        written.add(className.getBytes(UTF_8));
                        Object from = source instanceof Source own ? own.number : source.getName();
                        written.add(from.toString().getBytes(UTF_8));
                        written.add(toByteArray());
                    }
                };
            }
        };
    }

    private void giveWay() {
        if (waiting != null && !waiting.isEmpty()) {
            throw new CancellationException();
        }
    }
}
